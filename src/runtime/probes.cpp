#include "runtime/probes.h"

#include <fmt/format.h>

#include "launch/notation.h"
#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/launches.h"
#include "trace/bank_conflicts.h"
#include "trace/trace.h"

namespace dim3viz::runtime {
namespace {

/// Of the launches of one kernel from one line.
constexpr unsigned most_probed_launches = 4;
constexpr std::uint64_t probe_budget = 200'000;

/// Runs one block, which may lie outside the grid, and undoes it. Gives its faults.
std::vector<sim::Fault> try_block(Context& context, const KernelWork& work, Dim3 block,
                                  sim::Observer& observer) {
  const sim::Configuration configuration{.launch = work.launch,
                                         .arch = context.gpu.arch,
                                         .budget = probe_budget,
                                         .only = {block},
                                         .finish = false,
                                         .sms = context.gpu.sms};
  Progress unwatched;
  context.device.memory.set_checkpoint();
  std::vector<sim::Fault> faults;
  try {
    const auto observe = [&](sim::Block& worker) { worker.observers = {&observer}; };
    faults = context.device
                 .launch(work.kernel->program(), configuration, work.parameters, observe, unwatched)
                 .workers.front()
                 .faults.faults();
  } catch (const sim::Unsupported&) {
    faults.emplace_back().finding.code = Code::budget;  // The real launch never got there.
  }
  context.device.memory.roll_back();
  return faults;
}

ByteSet all_of(const Touched& touched) {
  ByteSet bytes = touched.all_read();
  bytes.add(touched.all_written());
  return bytes;
}

struct Reach {
  Footprint footprint;
  std::vector<sim::Fault> faults;

  bool overruns(unsigned region) const {
    return std::ranges::any_of(faults, [&](const sim::Fault& fault) {
      return fault.finding.code == Code::budget ||
             (fault.address && fault.region.value_or(region) == region);
    });
  }
};

Reach reach_of(Context& context, const KernelWork& work, int axis, unsigned index) {
  Dim3 block(0);
  block[axis] = index;
  FootprintRecorder recorder([](unsigned) { return RegionRules{}; });
  Reach reach{.faults = try_block(context, work, block, recorder)};
  recorder.hand_over(reach.footprint);
  return reach;
}

void report_bank_conflicts(Context& context, const Site& site, const KernelWork& work,
                           std::optional<unsigned> event) {
  const sim::Program& program = work.kernel->program();
  if (program.shared_regions.empty()) return;
  BankWatcher banks(program, context.device.memory, work.launch.block);
  try_block(context, work, Dim3(0), banks);
  for (const sim::Fault& conflict : banks.conflicts()) {
    Finding finding = placed_finding(conflict, program);
    finding.related.push_back(related(site.place, "the launch"));
    context.log.report_late(std::move(finding), event);
  }
}

}  // namespace

void Probes::try_axis(Context& context, const Site& site, const KernelWork& work, int axis,
                      std::optional<unsigned> event) {
  const Launch& launch = work.launch;
  // Its threads' indices are past any data, and yet do not overflow an int.
  const unsigned far = (1U << 28U) / launch.block[axis];
  if (far / 2 < launch.grid[axis]) return;
  const Reach next = reach_of(context, work, axis, launch.grid[axis]);
  // A guarded kernel may store past an array's end for each block or warp, but not for each thread.
  const auto is_unguarded = [&](const sim::Fault& fault) {
    return fault.address && fault.count > launch.warps_per_block();
  };
  if (next.footprint.empty() || std::ranges::any_of(next.faults, is_unguarded)) return;
  const Reach beyond = reach_of(context, work, axis, far);
  // A block that only repeats the work of a grid-stride loop still appends to a list in new places.
  const bool may_append = std::ranges::any_of(
      next.footprint, [](const auto& each) { return !each.second.signalled.empty(); });
  for (const auto& [region, touched] : next.footprint) {
    const Allocation* allocation = context.allocations.known(region);
    if (allocation == nullptr || beyond.footprint.contains(region) || beyond.overruns(region))
      continue;
    if (may_append && !touched.written.empty()) continue;
    const ByteSet bytes = all_of(touched);
    const ByteSet& reached = reached_[{work.kernel, allocation->number}];
    std::optional<std::uint64_t> missed;
    bytes.for_each_run(bytes.hull(), [&](ByteSet::Range run) {
      reached.for_each_gap(run, [&](ByteSet::Range gap) { missed = missed.value_or(gap.start); });
    });
    if (!missed || reached.empty()) continue;
    doubts_.push_back(
        {work.kernel,
         allocation->number,
         *missed,
         {Severity::error, Code::uncovered,
          fmt::format(
              "At {}, the grid of {} is too small: no thread reaches {}, although one more block "
              "along {} would pass the kernel's guard and reach it. The grid has {} of {} along "
              "that axis.",
              short_name(site.place), brief_name(*work.kernel), name_of_byte(*allocation, *missed),
              axis_name(axis), counted(launch.grid[axis], "block"),
              counted(launch.block[axis], "thread")),
          "Round the number of blocks up: (n + threads - 1) / threads.", site.place.file,
          site.place.line, history_of(*allocation)},
         event});
  }
}

void Probes::follow_up(Context& context, const Site& site, const KernelWork& work,
                       const Footprint& footprint, std::optional<unsigned> event) {
  bool leaves_some = false;
  for (const auto& [region, touched] : footprint) {
    const Allocation* allocation = context.allocations.known(region);
    if (allocation == nullptr) continue;
    ByteSet& reached = reached_[{work.kernel, allocation->number}];
    reached.add(all_of(touched));
    leaves_some |= reached.size() < allocation->buffer.bytes;
  }
  const sim::Program& program = work.kernel->program();
  const unsigned tries = ++tries_[{work.kernel, site.place}];
  if (tries == 1) report_bank_conflicts(context, site, work, event);
  if (tries > most_probed_launches || !leaves_some) return;
  for (int axis = 0; axis < program.dimensions; ++axis) try_axis(context, site, work, axis, event);
}

void Probes::close(Context& context) {
  std::set<std::pair<std::string, unsigned>> lines;
  for (Doubt& doubt : std::exchange(doubts_, {})) {
    if (!reached_[{doubt.kernel, doubt.buffer}].has(doubt.byte) &&
        lines.emplace(doubt.finding.file, doubt.finding.line).second)
      context.log.report_late(std::move(doubt.finding), doubt.event);
  }
}

}  // namespace dim3viz::runtime
