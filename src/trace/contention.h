#pragma once

#include <cstdint>
#include <vector>

namespace dim3viz {

/// The turns that one request of atomics took at one place.
struct Contender {
  /// One part of L2 serves all the atomics in a place of this size, in turn.
  static constexpr unsigned place_bytes = 512;

  std::uint32_t place = 0, block = 0, turns = 0;
};

/// From the requests of a few of a launch's `blocks`, the share of all its turns that the busiest
/// place gets.
double hottest_share(std::vector<Contender> contenders, double blocks);

}  // namespace dim3viz
