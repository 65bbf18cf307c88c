#pragma once

#include <algorithm>

#include "launch/dim3.h"

namespace dim3viz {

inline constexpr unsigned warp_size = 32;

/// A kernel launch as it was asked for, legal or not.
struct Launch {
  Dim3 grid{1};
  Dim3 block{1};        ///< Its product fits 32 bits (see `parse_block`), so no count overflows.
  unsigned shared = 0;  ///< Bytes of dynamic shared memory.
  unsigned regs = 0;    ///< Registers per thread; 0 if not stated.
  bool opt_in = false;  ///< The kernel has raised its limit of dynamic shared memory.
  Dim3 cluster{1};      ///< Blocks in a cluster, unless the kernel declares that itself.

  Count blocks() const { return product(grid); }
  unsigned threads_per_block() const { return block.x * block.y * block.z; }
  unsigned warps_per_block() const { return ceil_div(threads_per_block(), warp_size); }
  Count threads() const { return blocks() * threads_per_block(); }

  /// Lanes of each block's last warp that hold no thread.
  unsigned unused_lanes() const {
    return (warp_size - threads_per_block() % warp_size) % warp_size;
  }

  /// Threads along each axis of the whole grid.
  Size3 reach() const { return Size3(grid) * Size3(block); }

  int dimensions() const { return std::max(rank(grid), rank(block)); }

  bool operator==(const Launch&) const = default;
};

/// One thread of a launch.
struct Thread {
  Dim3 block{0};   ///< `blockIdx`
  Dim3 thread{0};  ///< `threadIdx`

  bool operator==(const Thread&) const = default;
};

inline bool contains(const Launch& launch, const Thread& t) {
  return all(lessThan(t.block, launch.grid)) && all(lessThan(t.thread, launch.block));
}

/// Warps are cut from this order, 32 threads at a time.
inline unsigned id_in_block(const Launch& launch, const Thread& t) {
  return linear<unsigned>(t.thread, launch.block);
}

inline unsigned warp_of(const Launch& launch, const Thread& t) {
  return id_in_block(launch, t) / warp_size;
}

inline unsigned lane_of(const Launch& launch, const Thread& t) {
  return id_in_block(launch, t) % warp_size;
}

/// `blockIdx * blockDim + threadIdx` on each axis.
inline Size3 global_index(const Launch& launch, const Thread& t) {
  return Size3(t.block) * Size3(launch.block) + Size3(t.thread);
}

/// The thread's number when all threads are counted block by block.
inline Count global_id(const Launch& launch, const Thread& t) {
  return linear<Count>(t.block, launch.grid) * launch.threads_per_block() + id_in_block(launch, t);
}

}  // namespace dim3viz
