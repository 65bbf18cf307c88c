#include "timing/latency.h"

#include <algorithm>

#include "timing/throughput.h"

namespace dim3viz {
namespace {

using sim::Space;

// In cycles, as measured on an H100 with bench/timing/probes.cu.
constexpr double shared_latency = 23, l1_latency = 33, l2_latency = 285, dram_latency = 710;

/// `ptxas` unrolls a simple loop until about so many loads are on their way at once.
constexpr double loads_in_flight = 16;

/// What a line's requests meet on average.
struct LineWaits {
  double requests = 0;            ///< To global memory, for which a warp waits.
  double to_l2 = 0, to_dram = 0;  ///< How many of those get so far.
  double replays = 0;             ///< Their further passes through L1.
  const ChannelFlow* shared_atomics = nullptr;
};

std::vector<LineWaits> line_waits(const Workload& work, const std::vector<ChannelFlow>& flows) {
  std::vector<LineWaits> lines(work.lines.size());
  for (const ChannelFlow& flow : flows) {
    LineWaits& line = lines[flow.key.line];
    if (flow.key.space == Space::shared) line.shared_atomics = &flow;
    if (flow.key.space != Space::global || flow.key.kind == sim::Access::store) continue;
    line.requests += flow.requests;
    line.to_l2 += flow.requests * flow.awaited;
    const double bytes = std::max(flow.sectors * sector_bytes, flow.cache_lines * Reuse::piece);
    line.to_dram += std::min(flow.requests, flow.dram_bytes / bytes);
    line.replays += flow.requests * (std::max(flow.wavefronts, flow.cache_lines) - 1);
  }
  return lines;
}

/// When a value is there, and the slowest instruction on the way to it.
struct Readiness {
  double time = 0;
  double slowest = 0;
  unsigned line = 0;
  bool from_memory = false;
};

Readiness later_of(const Readiness& a, const Readiness& b) { return b.time > a.time ? b : a; }

/// Goes through the segments that ran, in the order of the code. Within one, `ptxas` is taken to
/// issue each instruction as soon as its sources are there.
class WarpClock {
 public:
  WarpClock(const Workload& work, const Speeds& speeds, const std::vector<ChannelFlow>& flows)
      : work_(work),
        speeds_(speeds),
        waits_(line_waits(work, flows)),
        registers_(work.costs->most_registers) {
    result.cycles.resize(work.lines.size());
  }

  void pass(const CostedSegment& segment) {
    const double runs = work_.runs(segment.first_step);
    if (runs == 0 || segment.instructions.empty()) return;
    // What is awaited in a loop, but was started before it, is awaited only once.
    if (segment.starts_function || runs > 1.5 * runs_) spend(pending_, 0);
    runs_ = runs;
    count_loads(segment);
    Readiness last{now_, 0, segment.instructions.back().line}, global_store, shared_store, fence;
    double issue = 0, after = 0;
    for (const CostedInstruction& each : segment.instructions) {
      const InstructionCost& cost = each.cost;
      Readiness start = later_of({now_, 0, each.line}, fence);
      for (const unsigned source : each.registers.sources)
        start = later_of(start, registers_[source]);
      Readiness& store = each.space == Space::shared ? shared_store : global_store;
      if (cost.kind == InstructionCost::load && !each.read_only) start = later_of(start, store);
      if (cost.kind == InstructionCost::store || cost.kind == InstructionCost::atomic)
        store = start = later_of(start, store);
      last = later_of(last, start);
      issue += issue_cycles(each);
      if (cost.kind == InstructionCost::barrier || cost.kind == InstructionCost::branch) {
        after += cost.cycles;
        result.has_barriers |= cost.kind == InstructionCost::barrier;
      }
      const Readiness ready = finish(each, start);
      if (cost.branches_inside) last = later_of(last, fence = ready);
    }
    // A warp issues in order, so the two overlap only in part.
    const double chain = last.time - now_;
    last.time = now_ + std::max(chain, issue) + 0.3 * std::min(chain, issue) + after;
    spend(segment.loops ? later_of(last, pending_) : last,
          segment.instructions.size() + segment.surcharge);
  }

  /// A block lasts as long as its busiest warp, which is taken to run more of the code that not
  /// every warp runs exactly once.
  void share_out() {
    const sim::Balance& balance = work_.demand->balance;
    const double path =
        static_cast<double>(balance.paths) / std::max(static_cast<double>(balance.blocks), 1.0);

    const double more = std::max(0.0, path - work_.instructions * work_.scale / work_.warps());
    const double factor = 1 + more * work_.warps() / std::max(uneven_instructions_, 1.0);
    for (const auto& [end, cycles, uneven] : spent_) {
      const double each = cycles / work_.warps() * (uneven ? factor : 1);
      result.cycles[end.line] += each;
      result.on_memory += end.from_memory ? each : 0;
    }
  }

  BlockLatency result;

 private:
  struct Spent {
    Readiness end;
    double cycles = 0;
    bool uneven = false;
  };

  void spend(Readiness end, std::size_t instructions) {
    if (end.time <= now_) return;
    const bool uneven = std::abs(runs_ - work_.warps()) > 0.1 * work_.warps();
    spent_.push_back({end, (end.time - now_) * runs_, uneven});
    uneven_instructions_ += uneven ? static_cast<double>(instructions) * runs_ : 0;
    now_ = end.time;
  }

  void count_loads(const CostedSegment& segment) {
    double global = 0, shared = 0, fences = 0;
    bool simple = segment.loops_to_itself;
    for (const CostedInstruction& each : segment.instructions) {
      const InstructionCost::Kind kind = each.cost.kind;
      fences += each.cost.branches_inside ? 1 : 0;
      if (kind == InstructionCost::load)
        (each.space == Space::shared ? shared : global) += each.space != Space::constant ? 1 : 0;
      simple &= kind == InstructionCost::load
                    ? !each.address_loaded
                    : kind == InstructionCost::arithmetic || kind == InstructionCost::branch;
    }
    // A loop with fewer loads is one that nvcc has chosen not to unroll.
    const double loads = global + shared;
    unrolled_ = simple && fences == 0 && loads >= 4 ? std::max(1.0, loads_in_flight / loads) : 1;
    loads_ = global / std::max(fences, 1.0);
  }

  double issue_cycles(const CostedInstruction& each) const {
    const InstructionCost& cost = each.cost;
    const double own = speeds_.issue;  // A warp has one scheduler's share of each unit.
    double cycles = std::max({double{cost.slots}, cost.singles * own / speeds_.singles,
                              std::max(cost.logic, cost.products) * own / speeds_.logic,
                              cost.doubles * own / speeds_.doubles,
                              each.tensor_operations * own / speeds_.tensor});
    const LineWaits& line = waits_[each.line];
    if (cost.kind == InstructionCost::load && each.space == Space::global && line.requests > 0)
      cycles += 2 + line.replays / line.requests;
    return cycles;
  }

  double memory_latency(const CostedInstruction& each) const {
    const LineWaits& line = waits_[each.line];
    if (each.cost.kind == InstructionCost::atomic && each.space != Space::global &&
        line.shared_atomics != nullptr)
      return shared_latency + 2 * atomic_cycles_in_shared(*line.shared_atomics, each);
    const bool global = each.space == Space::global || each.space == Space::generic;
    if (!global || line.requests == 0) {
      const Requests& loads = work_.lines[each.line].shared_loads;
      if (each.space == Space::local || loads.count == 0) return l1_latency;
      return shared_latency / unrolled_ +
             2 * (static_cast<double>(loads.cost) / static_cast<double>(loads.count) - 1);
    }
    // Loads that go together wait for the slowest.
    const double together = std::max(loads_, 1.0) * unrolled_;
    const double to_l2 = std::min(1.0, together * line.to_l2 / line.requests);
    const double to_dram = std::min(to_l2, together * line.to_dram / line.requests);
    return (l1_latency + to_l2 * (l2_latency - l1_latency) +
            to_dram * (dram_latency - l2_latency)) /
           unrolled_;
  }

  Readiness finish(const CostedInstruction& each, Readiness ready) {
    if (each.registers.results.empty()) return ready;
    const InstructionCost& cost = each.cost;
    const bool reads = cost.kind == InstructionCost::load || cost.kind == InstructionCost::atomic;
    const bool inverts =
        each.divisor_segment != sim::nowhere && work_.runs(each.divisor_segment) >= runs_;
    const double latency = (inverts ? reciprocal_cost.cycles : 0) +
                           cost.chain * speeds_.arithmetic_latency + cost.cycles +
                           (reads ? memory_latency(each) : 0);
    ready.time += latency;
    if (latency > ready.slowest)
      ready = {ready.time, latency, each.line, reads && each.space != Space::shared};
    for (const unsigned result : each.registers.results) registers_[result] = ready;
    pending_ = later_of(pending_, ready);
    return ready;
  }

  const Workload& work_;
  const Speeds& speeds_;
  std::vector<LineWaits> waits_;
  std::vector<Readiness> registers_;
  Readiness pending_;  ///< The last of the results to arrive.
  double now_ = 0;
  std::vector<Spent> spent_;
  double uneven_instructions_ = 0;

  // Of the segment.
  double runs_ = 0;
  double loads_ = 0;     ///< From global memory, that go together.
  double unrolled_ = 1;  ///< How many of its rounds `ptxas` joins.
};

}  // namespace

BlockLatency block_latency(const Workload& work, const Speeds& speeds,
                           const std::vector<ChannelFlow>& flows) {
  WarpClock clock(work, speeds, flows);
  for (const CostedSegment& segment : work.costs->segments) clock.pass(segment);
  clock.share_out();
  return std::move(clock.result);
}

}  // namespace dim3viz
