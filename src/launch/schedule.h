#pragma once

// How a grid's blocks pass through a GPU's SMs.

#include <string>
#include <vector>
#include "launch/launch.h"

namespace dim3viz {

/// The model: all blocks take equally long, and are dealt to the SMs in turn.
struct Waves {
  Count blocks = 1;
  unsigned sms = 1;
  unsigned slots = 1;  ///< Blocks that an SM holds at once.

  unsigned capacity() const { return sms * slots; }
  Count count() const { return ceil_div<Count>(blocks, capacity()); }
  unsigned last() const { return static_cast<unsigned>((blocks - 1) % capacity()) + 1; }

  /// The part of all slots in all waves that hold a block.
  double filled() const {
    return static_cast<double>(blocks) / static_cast<double>(count() * capacity());
  }
};

/// What a GPU really did with one block. Times are in nanoseconds.
struct BlockRun {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  unsigned sm = 0;
};

/// A measured launch. Times count from the first block's start.
struct Timeline {
  std::string failure;  ///< Why it could not be measured, or "".
  std::string gpu;
  unsigned sms = 1;
  std::uint64_t work = 0;      ///< How long each block kept busy.
  bool padded = false;         ///< Shared memory stood in for the registers that limit the launch.
  std::vector<BlockRun> runs;  ///< By block id.
};

}  // namespace dim3viz
