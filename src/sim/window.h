#pragma once

#include "sim/program.h"

namespace dim3viz::sim {

/// The region, or the local memory, that an address was meant for.
struct Window {
  std::uint64_t start = 0, size = 0;
  std::byte* bytes = nullptr;
  unsigned region = nowhere;
  Space space = Space::generic;  ///< Still that if the address belongs to nothing.
  unsigned peer = nowhere;       ///< The rank of the block that has it, if that is another.

  bool holds(std::uint64_t address, unsigned length) const {
    return address - start < size && size - (address - start) >= length;
  }
  bool permits(Access::Kind kind) const {
    return kind == Access::load || (space != Space::constant && space != Space::parameter);
  }
};

/// What a load, store or atomic did last time, and will most likely do again in another place.
struct Habit {
  Pattern pattern;
  Window window;
  /// The lanes for which `pattern` and `window` hold, or 0. Windows on the heap and in local memory
  /// do not last.
  Mask lanes = 0;
  std::uint32_t last_start = 0;  ///< The highest offset at which the pattern fits the window.
  std::uint64_t version = 0;     ///< Counts how often those have changed.
  Access access;
  Overwritten::Keeper keeper;
};

}  // namespace dim3viz::sim
