#pragma once

// One SM, cycle by cycle. docs/latency.md gives its rules.

#include "timing/block_program.h"

namespace dim3viz {

enum class WarpState : std::uint8_t {
  absent,  ///< It has ended, and no other has taken its place yet.
  issuing,
  ready,
  on_memory,
  on_shared,
  on_result,  ///< Of arithmetic or a branch.
  at_barrier
};

inline constexpr std::size_t warp_state_count = 7;

struct SmSetup {
  unsigned resident_blocks = 1;
  std::uint64_t blocks = UINT64_MAX;  ///< In all. When one ends, the next takes its place.
  unsigned schedulers = 4;            ///< Warp `w` belongs to scheduler `w % schedulers`.
  unsigned latency = 400;             ///< Of global memory, in cycles.
  double cycles_per_sector = 0;       ///< That the SM's share of the bandwidth allows.
  bool keeps_runs = true;
};

struct SmHistory {
  /// Cycles in one state, from the end of the run before.
  struct Run {
    unsigned end = 0;
    unsigned line = 0;  ///< Of the instruction that it issues, or whose result it waits for.
    WarpState state = WarpState::absent;
  };

  std::vector<std::vector<Run>> warps;
  std::vector<std::uint8_t> issued;  ///< By all the schedulers, in each cycle.

  /// The cycles that count: whole rounds of the steady state if there is one, or else all.
  unsigned first = 0, last = 0;
  bool is_steady = false;
  double used = 0;  ///< The share of those cycles' issue slots.

  /// The share of all the cycles in which memory's bandwidth was in use.
  double memory_busy = 0;
};

/// Every block runs `program`. It stops at a steady state, at the end, or after 40,000 cycles.
SmHistory run_sm(const BlockProgram& program, const SmSetup& setup);

}  // namespace dim3viz
