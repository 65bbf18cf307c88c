#include "subject/logged_launch.h"

#include <algorithm>

#include "ptx/names.h"
#include "subject/log_words.h"
#include "subject/program.h"

namespace dim3viz {
namespace {

bool fits_entry(const Launch& launch, const LogEntry& entry) {
  if (!entry.grid || !entry.block) return !entry.thread || contains(launch, *entry.thread);
  if (!entry.shapeless) return launch.grid == entry.grid && launch.block == entry.block;
  return launch.blocks() == product(*entry.grid) && product(launch.block) == product(*entry.block);
}

}  // namespace

bool has_launched(const Recording& recording, const std::string& kernel) {
  return std::ranges::any_of(recording.events, [&](const recorded::Event& event) {
    return event.launched && ptx::is_named({.name = event.launched->kernel}, kernel);
  });
}

std::optional<LoggedLaunch> find_logged_launch(const Recording& recording, const ToolLog& log,
                                               std::size_t entry) {
  const LogEntry& wanted = log.entries.at(entry);
  const std::string kernel = kernel_in(wanted);
  std::set<unsigned> failed;
  for (const recorded::Remark& remark : recording.remarks) {
    if (remark.event && remark.finding.severity != Severity::note) failed.insert(*remark.event);
  }
  std::vector<LoggedLaunch> found;
  unsigned number = 0;
  for (const unsigned event : launch_events(recording)) {
    const recorded::KernelLaunch& launched = *recording.events[event].launched;
    ++number;
    // An assert names the function that it is in, which need not be the kernel.
    const bool named = kernel.empty() || ptx::is_named({.name = launched.kernel}, kernel) ||
                       (log.tool == ToolLog::Tool::device_assert && failed.contains(event));
    if (named && fits_entry(launched.launch, wanted)) found.push_back({number, event});
  }
  if (log.tool != ToolLog::Tool::profiler) {
    const auto is_fine = [&](const LoggedLaunch& each) { return !failed.contains(each.event); };
    if (!std::ranges::all_of(found, is_fine)) std::erase_if(found, is_fine);
  }
  if (found.empty()) return std::nullopt;
  const auto turn =
      std::ranges::count_if(std::span(log.entries).first(entry), [&](const LogEntry& each) {
        return wanted.grid && each.function == wanted.function && each.grid == wanted.grid &&
               each.block == wanted.block;
      });
  LoggedLaunch chosen = found[std::min(static_cast<std::size_t>(turn), found.size() - 1)];
  chosen.rivals = found.size() - 1;
  return chosen;
}

}  // namespace dim3viz
