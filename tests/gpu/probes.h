#pragma once

// Kernels that ask the hardware what our arithmetic only claims.

#include <vector>

#include "launch/launch.h"

namespace dim3viz::test {

bool gpu_accepts(const Launch& launch);

/// For each thread of one block, x fastest: its hardware lane, and the thread that is lane 0 of its
/// warp.
struct Placement {
  unsigned lane = 0;
  unsigned leader = 0;
};
std::vector<Placement> place_threads(Dim3 block);

}  // namespace dim3viz::test
