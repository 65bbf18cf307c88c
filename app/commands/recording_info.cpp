#include "app/commands/recording_info.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "app/commands/time_report.h"
#include "launch/gpu_model.h"
#include "profile/open.h"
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

bool is_from_pytorch(const Recording& recording) {
  return recording.measured && recording.measured->origin == Activity::Origin::pytorch;
}

Json json_recording_info(const Recording& recording, const std::vector<Finding>& findings) {
  Json report{{"files", recording.files},
              {"arguments", recording.arguments},
              {"gpu", recording.gpu.empty() ? Json() : Json(recording.gpu)},
              {"launches", recording.counts.launches},
              {"copies", recording.counts.copies},
              {"memsets", recording.counts.memsets},
              {"events", recording.events.size()},
              {"kernels", Json::array()},
              {"ending", ending_name(recording.ending)},
              {"exit_status", recording.exit_status},
              {"races_checked", recording.races_checked},
              {"findings", json_findings(findings)},
              {"modelled", json_times(recording.modelled)},
              {"measured", json_times(recording.measured)}};
  if (is_from_pytorch(recording)) report["ending"] = report["exit_status"] = nullptr;
  for (const auto& [name, listed, replayable] : launches_by_kernel(recording)) {
    report["kernels"].push_back(
        {{"name", name}, {"launches", listed.size()}, {"replayable", replayable}});
  }
  if (!has_only_times(recording)) return report;
  for (const Json& kernel : Json(report["measured"]["kernels"])) {
    report["kernels"].push_back({{"name", kernel["name"]},
                                 {"launches", kernel["launches"]},
                                 {"replayable", Json::array()}});
  }
  return report;
}

void print_info_row(std::string_view label, const std::string& text) {
  print_row(label, without_controls(text));
}

void print_origin(const Recording& recording) {
  const std::string arguments = fmt::to_string(fmt::join(recording.arguments, " "));
  if (has_only_times(recording)) {
    if (!arguments.empty()) print_info_row("Command", arguments);
    if (!recording.gpu.empty()) print_info_row("GPU", parse_gpu(recording.gpu, arch_for(90)).name);
    return;
  }
  print_info_row("Program", fmt::to_string(fmt::join(recording.files, " ")));
  if (!arguments.empty()) print_info_row("Arguments", arguments);
  print_info_row(
      "GPU",
      recording.gpu + (recording.races_checked ? ", modelled" : ", modelled with no race checks"));
}

}  // namespace

std::string_view ending_name(recorded::Ending ending) {
  constexpr std::array endings{"exited", "killed", "interrupted", "refused"};
  return endings.at(static_cast<std::size_t>(ending));
}

void print_recording_info(const Recording& recording, bool json) {
  std::vector<Finding> findings(recording.remarks.size());
  std::ranges::transform(recording.remarks, findings.begin(), &recorded::Remark::finding);
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  if (json) return print_json(json_recording_info(recording, findings));

  print_origin(recording);
  print_row("Launches", grouped(recording.counts.launches));
  for (const auto& [name, listed, replayable] : launches_by_kernel(recording)) {
    print_info_row(
        "", fmt::format("{} of {}: {}", grouped(listed.size()), name, replayable_text(replayable)));
  }
  print_row("Copies", grouped(recording.counts.copies));
  print_row("Memsets", grouped(recording.counts.memsets));
  for (const auto* activity : {&recording.modelled, &recording.measured}) {
    if (!*activity) continue;
    std::string_view label = "Time";
    for (const std::string& line : time_lines(**activity))
      print_row(std::exchange(label, ""), line);
  }
  if (!is_from_pytorch(recording)) print_info_row("Ending", ending_text(recording));
  if (has_only_times(recording)) return;
  print_row("Findings", findings.empty() ? "None" : grouped(findings.size()));
  for (Finding& finding : findings) {
    finding.cause = without_controls(finding.cause);
    finding.fix = without_controls(finding.fix);
    print_finding(stdout, finding);
  }
}

}  // namespace dim3viz
