#include "app/commands/recording_info.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "app/commands/report.h"
#include "subject/program.h"

namespace dim3viz {
namespace {

struct KernelLaunches {
  std::string name;
  std::vector<unsigned> listed, replayable;  ///< As `--launch` counts.
};

/// In the order of their first launches.
std::vector<KernelLaunches> launches_by_kernel(const Recording& recording) {
  std::vector<KernelLaunches> kernels;
  std::map<std::string_view, std::size_t> places;
  unsigned number = 0;
  for (const unsigned event : launch_events(recording)) {
    const recorded::KernelLaunch& launch = *recording.events[event].launched;
    const auto [place, fresh] = places.try_emplace(launch.kernel, kernels.size());
    KernelLaunches& kernel = fresh ? kernels.emplace_back(launch.kernel) : kernels[place->second];
    kernel.listed.push_back(++number);
    if (launch.before) kernel.replayable.push_back(number);
  }
  return kernels;
}

std::string replayable_text(const std::vector<unsigned>& numbers) {
  constexpr std::size_t most = 4;
  if (numbers.empty()) return "none can be replayed";
  return fmt::format(
      "replay with --launch {}{}", fmt::join(numbers | std::views::take(most), ", "),
      numbers.size() > most ? fmt::format(" or {} more", grouped(numbers.size() - most)) : "");
}

std::string ending_text(const Recording& recording) {
  switch (recording.ending) {
    case recorded::Ending::exited:
      return fmt::format("It exited with status {}.", recording.exit_status);
    case recorded::Ending::killed:
      return fmt::format("It was ended by signal {}.", recording.exit_status - 128LL);
    case recorded::Ending::interrupted:
      return "It was interrupted.";
    default:
      return recording.refusal;
  }
}

/// A recording may be anyone's, and a terminal obeys control characters.
std::string without_controls(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

}  // namespace

void print_recording_info(const Recording& recording, bool json) {
  const auto [launches, copies, memsets] = recording.counts;
  const std::vector<KernelLaunches> kernels = launches_by_kernel(recording);
  std::vector<Finding> findings(recording.remarks.size());
  std::ranges::transform(recording.remarks, findings.begin(), &recorded::Remark::finding);
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  if (json) {
    constexpr std::array endings{"exited", "killed", "interrupted", "refused"};
    Json report{{"files", recording.files},
                {"arguments", recording.arguments},
                {"gpu", recording.gpu},
                {"launches", launches},
                {"copies", copies},
                {"memsets", memsets},
                {"events", recording.events.size()},
                {"kernels", Json::array()},
                {"ending", endings.at(static_cast<std::size_t>(recording.ending))},
                {"exit_status", recording.exit_status},
                {"races_checked", recording.races_checked},
                {"findings", json_findings(findings)}};
    for (const auto& [name, listed, replayable] : kernels) {
      report["kernels"].push_back(
          {{"name", name}, {"launches", listed.size()}, {"replayable", replayable}});
    }
    return print_json(report);
  }
  const auto row = [](std::string_view label, const std::string& text) {
    print_row(label, without_controls(text));
  };
  row("Program", fmt::to_string(fmt::join(recording.files, " ")));
  if (!recording.arguments.empty())
    row("Arguments", fmt::to_string(fmt::join(recording.arguments, " ")));
  row("GPU",
      recording.gpu + (recording.races_checked ? ", modelled" : ", modelled with no race checks"));
  row("Launches", grouped(launches));
  for (const auto& [name, listed, replayable] : kernels)
    row("", fmt::format("{} of {}: {}", grouped(listed.size()), name, replayable_text(replayable)));
  row("Copies", grouped(copies));
  row("Memsets", grouped(memsets));
  row("Ending", ending_text(recording));
  row("Findings", findings.empty() ? "None" : grouped(findings.size()));
  for (Finding& finding : findings) {
    finding.cause = without_controls(finding.cause);
    finding.fix = without_controls(finding.fix);
    print_finding(stdout, finding);
  }
}

}  // namespace dim3viz
