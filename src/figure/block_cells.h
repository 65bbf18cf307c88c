#pragma once

#include "launch/launch.h"

namespace dim3viz {

enum class CellKind : std::uint8_t { absent, thread, unused_lane };

/// The cells that draw one block. The lanes that its last warp leaves unused carry on the
/// numbering, so they lie past the end of the block's slowest axis.
struct BlockCells {
  Dim3 size{1};
  unsigned threads = 1;
  unsigned lanes = 1;

  BlockCells() = default;
  BlockCells(const Launch& launch, bool with_unused_lanes)
      : size(launch.block),
        threads(launch.threads_per_block()),
        lanes(threads + (with_unused_lanes ? launch.unused_lanes() : 0)) {
    const int slowest = rank(size) - 1;
    size[slowest] = ceil_div(lanes, threads / size[slowest]);
  }

  HOST_DEVICE CellKind kind(Dim3 cell) const {
    const auto id = linear<unsigned>(cell, size);
    if (id < threads) return CellKind::thread;
    return id < lanes ? CellKind::unused_lane : CellKind::absent;
  }
};

}  // namespace dim3viz
