#pragma once

#include "sim/lanes.h"

namespace dim3viz::sim {

/// How the addresses of one request lie relative to each other. An instruction mostly repeats its
/// last pattern in another place, so what follows from a pattern is seldom worked out.
struct Pattern {
  /// What the lanes in each group of eight access. `mixed` unless the whole warp takes part.
  enum Eights : std::uint8_t { mixed, neighbours, same };

  /// Takes the pattern of accesses of `size` bytes. Addresses wrap round at 2^32. Without
  /// `joins_lanes`, each lane is a run of its own.
  void learn(const Words& addresses, Mask active, unsigned size, bool joins_lanes) {
    lanes = active;

    const std::uint32_t origin = addresses[first_of(lanes)];
    Words distances;
    std::int32_t least = 0, most = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      taking_part[lane] = ones_if(lanes, lane);
      distances[lane] = (addresses[lane] - origin) & taking_part[lane];
      least = std::min(least, static_cast<std::int32_t>(distances[lane]));
      most = std::max(most, static_cast<std::int32_t>(distances[lane]));
    }
    first = 0 - static_cast<std::uint32_t>(least);
    span = std::uint64_t{static_cast<std::uint32_t>(most) + first} + size;
    std::uint32_t bits = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      offsets[lane] = (distances[lane] + first) & taking_part[lane];
      bits |= offsets[lane];
    }
    aligned = (bits & (size - 1)) == 0;
    starts = ends = lanes;
    eights = mixed;
    if (joins_lanes) find_runs(size);
    costs = {};
    tally = nullptr;
  }

  alignas(32) Words offsets{};  ///< From the lowest address; 0 in lanes that take no part.
  Words taking_part{};          ///< All ones or all zeros.
  std::uint64_t span = 0;       ///< Bytes from the lowest address to the end of the highest access.
  Mask lanes = 0;
  std::uint32_t first = 0;  ///< The offset of the first of those.

  /// The first and last lanes of runs, within which each lane accesses what follows the previous
  /// lane's bytes or, if it `repeats`, the same bytes.
  Mask starts = 0, ends = 0;
  bool repeats = false;

  bool aligned = false;
  Eights eights = mixed;

  /// For whoever counts traffic to keep, by the lowest address modulo 32. They start at 0.
  mutable std::array<std::uint8_t, 32> costs{};
  mutable void* tally = nullptr;  ///< Likewise: where it counts these requests.

 private:
  void find_runs(unsigned size) {
    std::array<std::uint32_t, warp_size + 1> previous;
    previous[0] = 0;
    std::ranges::copy(offsets, &previous[1]);
    const Mask paired = lanes & lanes << 1U;
    const auto stepping_by = [&](std::uint32_t stride) {
      return paired &
             lanes_where([&](unsigned lane) { return offsets[lane] - previous[lane] == stride; });
    };
    const Mask following = stepping_by(size), repeating = stepping_by(0);
    repeats = std::popcount(repeating) > std::popcount(following);
    const Mask joined = repeats ? repeating : following;
    starts = lanes & ~joined;
    ends = lanes & ~(joined >> 1U);
    const bool by_eights = lanes == all_lanes && (starts & ~0x01010101U) == 0;
    eights = !by_eights ? mixed : repeats ? same : neighbours;
  }
};

}  // namespace dim3viz::sim
