#include "app/commands/run_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "app/commands/run_times.h"
#include "base/text.h"
#include "compile/nvcc.h"
#include "launch/gpu_model.h"

namespace dim3viz {
namespace {

using recorded::Ending;

std::size_t count_of_severity(const Recording& recording, Severity severity) {
  return static_cast<std::size_t>(
      std::ranges::count(recording.remarks, severity,
                         [](const recorded::Remark& each) { return each.finding.severity; }));
}

void print_source_line(const Recording& recording, const std::string& file, unsigned line) {
  constexpr std::size_t longest = 160;
  const auto source = recording.sources.find(file);
  if (source == recording.sources.end() || line == 0) return;
  const auto lines = lines_of(source->second);
  if (line > lines.size()) return;
  const std::string_view text = trimmed(lines[line - 1]);
  fmt::print(stderr, "  {:>6} | {:.{}}{}\n", line, text, longest,
             text.size() > longest ? "..." : "");
}

/// Many messages start with their place, which is printed before them here.
std::string without_place(const Finding& finding) {
  const std::string message = finding.message(),
                    place = fmt::format("At {}:{}, ",
                                        std::filesystem::path(finding.file).filename().string(),
                                        finding.line);
  return message.substr(message.starts_with(place) ? place.size() : 0);
}

void print_remark(const Recording& recording, const recorded::Remark& remark) {
  const Finding& finding = remark.finding;
  fmt::print(
      stderr, "\n{}{} [{}]: {}{}\n",
      finding.line != 0 ? fmt::format("{}:{}: ", finding.file, finding.line) : "",
      name_of(finding.severity), name_of(finding.code), without_place(finding),
      remark.count > 1 ? fmt::format(" (This happened {} times.)", grouped(remark.count)) : "");
  print_source_line(recording, finding.file, finding.line);
  for (const auto& [file, line, what] : finding.related) {
    if (line == 0) continue;
    fmt::print(stderr, "  {}:{}: {}\n", file, line, what);
    if (file != finding.file || line != finding.line) print_source_line(recording, file, line);
  }
}

std::string how_it_ended(const Recording& recording) {
  const int signal = recording.exit_status - 128;
  switch (recording.ending) {
    case Ending::exited:
      return recording.exit_status == 0
                 ? ""
                 : fmt::format(" The program exited with status {}.", recording.exit_status);
    case Ending::killed:
      return fmt::format(" The program was ended by signal {} ({}).", signal, strsignal(signal));
    case Ending::interrupted:
      return " The program was interrupted, so the rest of it was not checked.";
    case Ending::refused:
      return " The rest of the program could not be run.";
  }
  return "";
}

std::string run_verdict(const Recording& recording) {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const std::size_t count = count_of_severity(recording, severity);
    if (count > 0) counts.push_back(counted(count, name_of(severity)));
    if (count == 0 && severity == Severity::error) counts.emplace_back("No errors");
  }
  const std::uint64_t launches = recording.counts.launches;
  return fmt::format(
      "{} in {} launch{} on a simulated {}.{}{}", fmt::join(counts, ", "), grouped(launches),
      launches == 1 ? "" : "es", parse_gpu(recording.gpu, arch_for(90)).name,
      recording.races_checked ? "" : " Races were not checked.", how_it_ended(recording));
}

Json json_run_launch(const recorded::Event& event, const recorded::KernelLaunch& launched,
                     Json modelled) {
  return {{"kernel", launched.kernel},
          {"file", event.place.file},
          {"line", event.place.line},
          {"grid", json_triple(launched.launch.grid)},
          {"block", json_triple(launched.launch.block)},
          {"shared", launched.launch.shared},
          {"stream", event.stream},
          {"arguments", launched.arguments},
          {"instructions", launched.instructions},
          {"repeated", launched.repeated},
          {"error", event.error.empty() ? Json() : Json(event.error)},
          {"modelled", std::move(modelled)}};
}

}  // namespace

std::vector<recorded::Remark> remarks_by_severity(const Recording& recording) {
  std::vector<recorded::Remark> remarks = recording.remarks;
  std::ranges::stable_sort(remarks, {},
                           [](const recorded::Remark& each) { return each.finding.severity; });
  return remarks;
}

int run_status(const Recording& recording) {
  if (recording.ending == Ending::refused) return 2;
  if (count_of_severity(recording, Severity::error) > 0) return 1;
  if (recording.ending == Ending::interrupted) return 3;
  if (recording.exit_status != 0) return 1;
  const auto code_of = [](const recorded::Remark& each) { return each.finding.code; };
  return std::ranges::count(recording.remarks, Code::past_the_data, code_of) > 0 ? 3 : 0;
}

void print_run_report(const Recording& recording, const std::string& real_gpu) {
  for (const recorded::Remark& remark : remarks_by_severity(recording))
    print_remark(recording, remark);
  if (!recording.remarks.empty()) fmt::print(stderr, "\n");
  if (const std::string times = modelled_times_text(recording); !times.empty())
    fmt::print(stderr, "dim3viz: {}", times);
  if (!recording.refusal.empty()) fmt::print(stderr, "dim3viz: {}\n", recording.refusal);
  if (!real_gpu.empty()) fmt::print(stderr, "dim3viz: {}\n", real_gpu);
  fmt::print(stderr, "dim3viz: {}\n", run_verdict(recording));
}

Json json_run_report(const Recording& recording) {
  constexpr const char* endings[] = {"exited", "killed", "interrupted", "refused"};
  Json findings = Json::array(), launches = Json::array();
  for (const recorded::Remark& remark : remarks_by_severity(recording))
    findings.emplace_back(json_findings({remark.finding})[0])["count"] = remark.count;
  const std::vector<const timed::Span*> spans = modelled_launches(recording);
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const recorded::Event& event = recording.events[i];
    if (!event.launched) continue;
    launches.push_back(json_run_launch(
        event, *event.launched,
        spans[i] != nullptr ? json_modelled_launch(*recording.modelled, *spans[i]) : Json()));
  }
  const bool is_refused = recording.ending == Ending::refused;
  return {{"files", recording.files},
          {"arguments", recording.arguments},
          {"gpu", recording.gpu},
          {"races_checked", recording.races_checked},
          {"ending", endings[static_cast<std::size_t>(recording.ending)]},
          {"exit_status", is_refused ? Json() : Json(recording.exit_status)},
          {"refusal", is_refused ? Json(recording.refusal) : Json()},
          {"counts",
           {{"launches", recording.counts.launches},
            {"copies", recording.counts.copies},
            {"memsets", recording.counts.memsets}}},
          {"modelled", json_modelled_run(recording)},
          {"findings", findings},
          {"launches", std::move(launches)}};
}

}  // namespace dim3viz
