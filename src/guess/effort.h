#pragma once

// Whether there is time to run every block. It is decided by counting, never by a clock, so a
// command does the same on every machine.

#include "guess/rehearsal.h"

namespace dim3viz {

/// The speed that is assumed, in the units of `Rehearsal::Block::work`.
inline constexpr double warp_instructions_per_second = 100e6;

/// How much of a large launch is wanted.
struct Effort {
  bool all_blocks = false;   ///< However long they take. Otherwise, if they take under a minute.
  bool hurry = false;        ///< Only if they take under half a second.
  bool for_figures = false;  ///< Who touches each element is recorded, which takes time and room.
  bool glance = false;       ///< With `hurry`, only if they take no longer than a frame or two.
};

/// Why only a sample runs.
struct Shortfall {
  enum Cause : std::uint8_t {
    hurry,  ///< Without it, there may be time for all.
    time,
    room
  };

  Cause cause = time;
  double seconds = 0;  ///< That all blocks would take, by the estimate.
};

/// Sets the plan's sample, unless all its blocks are to run. It may rehearse again. Throws
/// std::invalid_argument if all blocks are wanted, and they are more than can be run.
std::optional<Shortfall> choose_sample(Plan& plan, const Effort& effort, const Rehearsal& rehearsal,
                                       Rig& rig);

/// Of the whole launch, if its blocks are like the rehearsed ones.
double work_of_launch(const Launch& launch, const Rehearsal& rehearsal);

}  // namespace dim3viz
