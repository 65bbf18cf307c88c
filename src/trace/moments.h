#pragma once

// A block's timeline as a person would step through it.

#include "sim/program.h"
#include "trace/timeline.h"

namespace dim3viz {

/// Some warps run one line, or the block passes a barrier.
struct Moment {
  unsigned line = 0;
  bool barrier = false;
  std::vector<sim::Mask> lanes;    ///< For each warp. On a line with accesses, those that made one.
  std::vector<unsigned> accesses;  ///< Indices of `BlockTimeline::events`.
  std::vector<unsigned> stretches;  ///< For each warp, how many it has run by now.

  unsigned threads() const;
};

/// Between barriers, warps that are at one line take it together, which is one of the orders that
/// a GPU may choose. Where the order shows in the values (`keep_order`, or with atomics and
/// flags), it stays the interpreter's.
std::vector<Moment> moments_of(const BlockTimeline& timeline, const sim::Program& program,
                               unsigned warps, bool keep_order);

/// One warp's stretches, joined where neither the line nor the lanes change.
std::vector<sim::Stretch> stretches_of(const BlockTimeline& timeline, unsigned warp);

}  // namespace dim3viz
