#include "app/log_options.h"

#include <fmt/format.h>

#include "profile/open.h"
#include "scene/fields.h"
#include "subject/apply_log.h"

namespace dim3viz {
namespace {

void list_log_entries(const AppliedLog& applied) {
  constexpr std::size_t most = 12;
  const std::size_t count = applied.entries.size();
  const std::size_t first = std::min(applied.entry, count - std::min(count, most));
  fmt::print(stderr, "dim3viz: Choose another with --entry N, from 1 to {}:\n", count);
  for (std::size_t i = first; i < std::min(count, first + most); ++i)
    fmt::print(stderr, "{:>5}  {}\n", i + 1, applied.entries[i]);
}

}  // namespace

void LogOptions::take(std::vector<std::string>& files, FieldValues& values) {
  const auto keep = [&](std::string name, std::string contents) {
    if (text)
      throw std::invalid_argument(
          fmt::format("Both {} and {} give a log. Give one of them.", origin, name));
    origin = std::move(name);
    text = std::move(contents);
  };
  std::erase_if(files, [&](const std::string& file) {
    // A raw volume may have any name.
    if (values.contains("raw") || !is_log_file(file) || holds_recording(file)) return false;
    std::string contents = read_log_file(file);
    // So may a kernel's source.
    const bool is_code = contents.find("__global__") != std::string::npos ||
                         contents.find(".entry") != std::string::npos;
    if (is_code && !is_log(contents)) return false;
    keep(file, std::move(contents));
    return true;
  });
  if (const auto typed = values.find("select"); typed != values.end() && is_log(typed->second)) {
    keep("--select", typed->second);
    values.erase(typed);
  }
  if (entry && !text)
    throw std::invalid_argument("--entry is an error or a launch in a log. Name the log too.");
  if (entry == 0U) throw std::invalid_argument("--entry: a log's entries are counted from 1.");
}

void LogOptions::apply(Scene& scene, const FieldValues& stated) const {
  if (!text) return;
  LogRequest request{.text = *text, .stated = stated};
  if (entry) request.entry = *entry - 1;
  for_option(origin, [&] {
    const AppliedLog applied = apply_log(scene, request);
    fmt::print(stderr, "dim3viz: {}\n", applied.notice);
    if (applied.entries.size() > 1 && !entry) list_log_entries(applied);
  });
}

}  // namespace dim3viz
