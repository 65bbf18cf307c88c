#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "launch/arch.h"
#include "launch/launch.h"

namespace dim3viz {

/// How much of a launch one SM holds at once.
struct Occupancy {
  unsigned blocks_per_sm = 0;  ///< 0 if a block does not fit.
  unsigned warps_per_sm = 0;
  std::vector<std::string_view> limiters;  ///< "warps", "registers", "shared-memory", "blocks"

  /// The blocks that each resource alone would let in.
  struct Allowed {
    unsigned warps = 0, registers = 0, shared = 0, blocks = 0;
  } allowed;
  // What one block is given, which is more than it asks for.
  unsigned regs_per_block = 0;
  unsigned shared_per_block = 0;
};

/// Empty where the toolkit's calculator does not know the GPU: before compute capability 3.0, or
/// newer than the toolkit.
std::optional<Occupancy> occupancy(const Launch& launch, const Arch& arch);

/// The most threads per block that the register file admits at `regs` registers each.
unsigned threads_that_fit(unsigned regs, const Arch& arch);

}  // namespace dim3viz
