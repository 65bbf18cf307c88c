#pragma once

// What single blocks touch, from which follows how a kernel divides its data.

#include "sim/block.h"
#include "trace/state.h"

namespace dim3viz {

/// What was done to one region, in bytes from its start.
struct Sounding {
  std::uint64_t lowest = ~std::uint64_t{0}, end = 0;
  std::uint64_t lowest_written = ~std::uint64_t{0};
  bool read = false, written = false;
  bool only_atomics = true;
  std::vector<std::uint32_t> places;  ///< The first few thousand.

  bool touched() const { return read || written; }

  /// Adds what other blocks did, but for their places.
  void add(const Sounding& other);
};

/// By region.
using Soundings = std::vector<Sounding>;

/// Runs these blocks of a launch on the state, with no checks. Empty if one of them did not end.
std::optional<Soundings> sound_blocks(const sim::Program& program, DeviceState& state,
                                      const sim::Configuration& configuration, Progress& progress);

}  // namespace dim3viz
