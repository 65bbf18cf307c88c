#pragma once

#include <array>
#include "launch/mapping.h"

namespace dim3viz {

/// The three kinds of thread add up to the launch's.
struct Coverage {
  Count working_threads = 0;
  Count idle_threads = 0;  ///< Stopped by the guard.
  Count halo_threads = 0;  ///< Those that only load.
  Count uncovered_elements = 0;
  Count repeated_elements = 0;  ///< Taken by more than one thread.
  Count split_warps = 0;        ///< With both working and idle threads.

  bool operator==(const Coverage&) const = default;
};

/// From arithmetic, or for `Mapping::typed` from the data's census.
Coverage coverage(const Launch& launch, const Data& data);

/// The warps that the edge of the data splits. On each axis only one block straddles the edge, so
/// there are just eight kinds of block to look at.
class SplitWarps {
 public:
  SplitWarps(const Assignment& assignment, Size3 size);

  Count count() const { return count_; }
  bool has(Dim3 block, unsigned warp) const;

 private:
  Size3 edge_{0};                         ///< The block on each axis that the edge is in.
  std::array<std::uint32_t, 8> warps_{};  ///< A bit per warp, by the axes that are at the edge.
  Count count_ = 0;
};

/// The ceiling division of `size` by `tile`, as far as a `dim3` holds it.
Dim3 covering_grid(Size3 size, Size3 tile);

/// The smallest grid with which blocks of this shape cover the data.
Dim3 covering_grid(const Data& data, Dim3 block);

}  // namespace dim3viz
