#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands/commands.h"
#include "app/commands/report.h"
#include "base/numbers.h"
#include "launch/correction.h"
#include "launch/notation.h"
#include "launch/occupancy.h"

namespace dim3viz {
namespace {

Coverage requested_coverage(const Subject& subject) {
  // Typed indices are tried only on a launch that would run.
  if (subject.data->census && subject.drawn != Subject::Drawn::as_asked)
    return {.idle_threads = subject.requested.threads(),
            .uncovered_elements = product(subject.data->size)};
  return coverage(subject.requested, *subject.data);
}

void print_check_json(const Subject& subject) {
  const Launch& launch = subject.requested;
  Json report{{"valid", is_legal(launch, subject.scene.arch)},
              {"arch", subject.scene.arch.name()},
              {"grid", json_triple(launch.grid)},
              {"block", json_triple(launch.block)},
              {"blocks", fmt::to_string(launch.blocks())},
              {"threads", fmt::to_string(launch.threads())},
              {"threads_per_block", launch.threads_per_block()},
              {"warps_per_block", launch.warps_per_block()}};
  if (subject.data) {
    const Coverage covered = requested_coverage(subject);
    report["working_threads"] = fmt::to_string(covered.working_threads);
    report["idle_threads"] = fmt::to_string(covered.idle_threads);
    report["uncovered_elements"] = fmt::to_string(covered.uncovered_elements);
    report["halo_threads"] = fmt::to_string(covered.halo_threads);
    report["repeated_elements"] = fmt::to_string(covered.repeated_elements);
    report["split_warps"] = fmt::to_string(covered.split_warps);
  }
  report["occupancy"] = nullptr;
  if (const auto held = occupancy(launch, subject.scene.arch)) {
    report["occupancy"] = {{"blocks_per_sm", held->blocks_per_sm},
                           {"warps_per_sm", held->warps_per_sm},
                           {"limiters", held->limiters}};
  }
  report["findings"] = json_findings(subject.findings);
  print_json(report);
}

void print_check_text(const Subject& subject) {
  const Launch& launch = subject.requested;
  const Arch& arch = subject.scene.arch;
  const bool legal = is_legal(launch, arch);
  print_row("Launch", fmt::format("grid {}, block {}: {} on {}", tuple(launch.grid),
                                  tuple(launch.block), legal ? "legal" : "illegal", arch.label()));
  print_row("Threads", fmt::format("{} × {} = {}; {} per block", counted(launch.blocks(), "block"),
                                   grouped(launch.threads_per_block()), grouped(launch.threads()),
                                   counted(launch.warps_per_block(), "warp")));
  if (subject.data) {
    const Coverage covered = requested_coverage(subject);
    print_row("Data", fmt::format("{}: {}, {}, {}", shape(subject.data->size),
                                  counted(covered.idle_threads, "idle thread"),
                                  counted(covered.uncovered_elements, "uncovered element"),
                                  counted(covered.split_warps, "split warp")));
  }
  if (const auto held = occupancy(launch, arch); held && legal) {
    print_row("Occupancy",
              fmt::format("{} and {} of {} warps per SM, limited by {}",
                          counted(held->blocks_per_sm, "block"), held->warps_per_sm,
                          arch.threads_per_sm / warp_size, fmt::join(held->limiters, " and ")));
  }
  for (const Finding& finding : subject.findings) print_finding(stdout, finding);
}

}  // namespace

int run_check(const Subject& subject, bool json) {
  (json ? print_check_json : print_check_text)(subject);
  return std::ranges::count(subject.findings, Severity::error, &Finding::severity) > 0 ? 1 : 0;
}

}  // namespace dim3viz
