#include "timing/throughput.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace dim3viz {
namespace {

using sim::Access;
using sim::Space;

// In cycles, as measured on an H100 with bench/timing/probes.cu.
constexpr double l1_cycles_per_line = 0.3;
constexpr double texture_cycles = 8;
constexpr double constant_cycles_per_address = 2;
constexpr double atomic_turn_cycles = 1.4;
constexpr double float_turn_cycles = 2.1;  ///< More, for a sum of floats that needs the one before.

/// Atomics that are spread at random still leave one part of L2 with about this share of them.
constexpr double least_hottest_share = 0.012;

// What L2 does, as the bytes that it could have read in the same time.
constexpr double l2_line_bytes = 57, l2_store_factor = 2.2, l2_atomic_bytes = 85;

/// DRAM is slower when each access opens a row of its own.
constexpr double scattered_dram_penalty = 1;

/// One SM's link to L2.
constexpr double port_bytes_per_cycle = 64;

double sum_of(const ByLine& amounts) {
  return std::accumulate(amounts.begin(), amounts.end(), 0.0);
}

/// `ptxas` has a warp combine such atomics, so that only one lane goes to memory.
bool is_combined(const CostedInstruction& atomic) {
  return !atomic.address_varies && !atomic.on_floats;
}

class LoadCounter {
 public:
  LoadCounter(const Workload& work, const Speeds& speeds)
      : work_(work), speeds_(speeds), atomics_(work.lines.size()) {
    for (ByLine& each : loads.cycles) each.resize(work.lines.size());
    slots_ = singles_ = logic_ = products_ = shared_loads_ = merged_loads_ =
        ByLine(work.lines.size());
  }

  void add_instructions() {
    for (const CostedSegment& segment : work_.costs->segments) {
      const double runs = work_.runs(segment.first_step);
      if (runs == 0) continue;
      for (const CostedInstruction& each : segment.instructions) {
        add_arithmetic(each.cost, each.line, runs);
        if (each.divisor_segment != sim::nowhere)
          add_arithmetic(reciprocal_cost, each.line,
                         std::min(runs, work_.runs(each.divisor_segment)));
        loads[Limiter::tensor][each.line] += runs * each.tensor_operations / speeds_.tensor;
        if (each.cost.kind != InstructionCost::arithmetic) add_access(each, runs);
      }
    }
  }

  /// Merged loads take half the wavefronts, or a quarter if they were in conflict before.
  void add_shared_memory() {
    for (unsigned line = 0; line < work_.lines.size(); ++line) {
      const Traffic& traffic = work_.lines[line];
      const auto count = static_cast<double>(traffic.shared_loads.count) * work_.scale;
      const auto cost = static_cast<double>(traffic.shared_loads.cost) * work_.scale;
      const double merged = merged_loads_[line] / std::max(shared_loads_[line], 1.0);
      const double loaded = cost - merged * (count / 2 + (cost - count) * 0.75);
      const auto stored = static_cast<double>(traffic.shared_stores.cost) * work_.scale;
      loads[Limiter::shared][line] += (loaded + stored) / speeds_.wavefronts;
      loads.conflicts +=
          cost + stored - count - static_cast<double>(traffic.shared_stores.count) * work_.scale;
    }
    loads.conflicts = std::max(0.0, loads.conflicts - wide_shared_) / speeds_.wavefronts;
  }

  void add_flow(const ChannelFlow& flow) {
    const unsigned line = flow.key.line;
    if (flow.key.space == Space::constant) {
      const double addresses = static_cast<double>(flow.channel->addresses) /
                               std::max(static_cast<double>(flow.channel->studied), 1.0);
      const double cycles =
          addresses > 1 ? flow.requests * addresses * constant_cycles_per_address : 0;
      loads[Limiter::l1][line] += cycles;
      loads.constant += cycles;
    } else if (flow.key.space == Space::shared) {
      add_shared_atomics(flow);
    } else {
      add_global(flow);
    }
  }

  /// The narrowest of the units that take plain arithmetic decides.
  void finish() {
    loads[Limiter::issue] = std::ranges::max({slots_, singles_, logic_, products_}, {}, sum_of);
    // Atomics on different regions do not wait for each other.
    for (const auto& [region, cycles] : contended_) {
      if (sum_of(cycles) > sum_of(loads[Limiter::atomics])) loads[Limiter::atomics] = cycles;
    }
  }

  UnitLoads loads;

 private:
  void add_arithmetic(const InstructionCost& cost, unsigned line, double runs) {
    slots_[line] += runs * cost.slots / speeds_.issue;
    singles_[line] += runs * cost.singles / speeds_.singles;
    logic_[line] += runs * cost.logic / speeds_.logic;
    products_[line] += runs * cost.products / speeds_.logic;
    loads[Limiter::doubles][line] += runs * cost.doubles / speeds_.doubles;
    loads[Limiter::special][line] += runs * cost.special / speeds_.special;
  }

  void add_access(const CostedInstruction& each, double runs) {
    const InstructionCost::Kind kind = each.cost.kind;
    if (kind == InstructionCost::shuffle) {
      loads[Limiter::shared][each.line] += runs / speeds_.wavefronts;
    } else if (kind == InstructionCost::atomic) {
      atomics_[each.line] = &each;
    } else if (each.texture) {
      loads[Limiter::l1][each.line] += runs * texture_cycles;
      fetches_.insert(each.line);
    } else if (each.space == Space::local) {
      add_local(each, runs);
    } else if (each.space == Space::shared) {
      wide_shared_ += runs * (each.words - 1);
      if (kind != InstructionCost::load) return;
      shared_loads_[each.line] += runs;
      if (each.merged > 2) merged_loads_[each.line] += runs;
    }
  }

  /// The interpreter does not tell of these addresses. Lanes that use one index share a cache line,
  /// and an index that can differ between them is taken to do so.
  void add_local(const CostedInstruction& each, double runs) {
    const double frame = work_.costs->local_bytes;
    const double lines = each.address_varies ? std::clamp(frame / 6, 1.0, 20.0) : each.words;
    const double cycles =
        runs * std::max<double>(each.words, lines * l1_cycles_per_line) / speeds_.wavefronts;
    loads[Limiter::l1][each.line] += cycles;
    const double on_sm = frame * warp_size * work_.warps_per_block * work_.resident;
    const double bytes = runs * std::max<double>(each.words * line_bytes, lines * l2_line_bytes);
    const double past_l1 = each.cost.kind == InstructionCost::store
                               ? l2_store_factor
                               : miss_share(on_sm, work_.l1_bytes);
    const double in_l2 = bytes * past_l1 * l2_cycles_per_byte();
    const double in_dram =
        bytes * miss_share(on_sm * std::min(speeds_.sms, work_.blocks), speeds_.l2_bytes) *
        speeds_.cycles_per_microsecond / speeds_.dram;
    loads[Limiter::l2][each.line] += in_l2;
    loads[Limiter::dram][each.line] += in_dram;
    loads.local[Limiter::l1] += cycles;
    loads.local[Limiter::l2] += in_l2;
    loads.local[Limiter::dram] += in_dram;
  }

  void add_shared_atomics(const ChannelFlow& flow) {
    const CostedInstruction* atomic = atomics_[flow.key.line];
    const double cycles =
        flow.requests * atomic_cycles_in_shared(flow, atomic ? *atomic : CostedInstruction{});
    loads[Limiter::shared][flow.key.line] += cycles;
    loads.shared_atomics += cycles;
  }

  void add_global(const ChannelFlow& flow) {
    const unsigned line = flow.key.line;
    double bytes =
        flow.past_l1 * std::max(flow.sectors * sector_bytes, flow.cache_lines * l2_line_bytes);
    if (flow.key.kind == Access::store) bytes *= l2_store_factor;
    double l1 = std::max(flow.wavefronts, flow.cache_lines * l1_cycles_per_line);
    if (flow.key.kind == Access::atomic) {
      const bool combined = atomics_[line] != nullptr && is_combined(*atomics_[line]);
      const double turns = combined ? 1 : flow.turns;
      l1 = turns;
      bytes = turns * l2_atomic_bytes;
      ByLine& contended = contended_.try_emplace(flow.key.region, work_.lines.size()).first->second;
      const double share = std::min(1.0, flow.channel->hottest_share + least_hottest_share);
      const bool chained = atomics_[line] != nullptr && atomics_[line]->on_floats;
      contended[line] +=
          flow.requests * turns * share *
          (atomic_turn_cycles + (chained ? float_turn_cycles * share / flow.sectors : 0));
    }
    if (fetches_.contains(line) && flow.key.kind == Access::load) l1 = 0;
    l1 = std::max(l1 / speeds_.wavefronts,
                  flow.past_l1 * flow.sectors * sector_bytes / port_bytes_per_cycle);
    loads[Limiter::l1][line] += flow.requests * l1;
    loads[Limiter::l2][line] += flow.requests * bytes * l2_cycles_per_byte();
    loads[Limiter::dram][line] +=
        (flow.dram_bytes + flow.scattered_bytes * scattered_dram_penalty) *
        speeds_.cycles_per_microsecond / speeds_.dram;
  }

  double l2_cycles_per_byte() const { return speeds_.cycles_per_microsecond / speeds_.l2; }

  const Workload& work_;
  const Speeds& speeds_;
  ByLine slots_, singles_, logic_, products_, shared_loads_, merged_loads_;
  double wide_shared_ = 0;  ///< Wavefronts that wide accesses need even with no conflict.
  std::vector<const CostedInstruction*> atomics_;  ///< One of each line's.
  std::set<unsigned> fetches_;                     ///< The lines that read textures.
  std::map<unsigned, ByLine> contended_;           ///< By region.
};

}  // namespace

double atomic_cycles_in_shared(const ChannelFlow& flow, const CostedInstruction& atomic) {
  // That is a loop of `atomicCAS`, in which the lanes that lose go round again.
  if (atomic.on_floats) return flow.wavefronts * (4 + 0.4 * flow.wavefronts);
  if (is_combined(atomic)) return 2;
  // Lanes that add 1 at one address are counted together.
  const double addresses = static_cast<double>(flow.channel->addresses) /
                           std::max(static_cast<double>(flow.channel->studied), 1.0);
  return atomic.by_one ? std::max(1.0, flow.wavefronts * addresses / warp_size) : flow.wavefronts;
}

UnitLoads unit_loads(const Workload& work, const Speeds& speeds,
                     const std::vector<ChannelFlow>& flows) {
  LoadCounter counter(work, speeds);
  counter.add_instructions();
  counter.add_shared_memory();
  for (const ChannelFlow& flow : flows) counter.add_flow(flow);
  counter.finish();
  return std::move(counter.loads);
}

}  // namespace dim3viz
