#pragma once

#include <cstdint>
#include <vector>

namespace dim3viz {

/// The turns that one request of atomics took at one cache line.
struct Contender {
  std::uint32_t cache_line = 0, block = 0, turns = 0;
};

/// From the requests of a few of a launch's `blocks`, the share of all its turns that the busiest
/// cache line gets.
double hottest_share(std::vector<Contender> contenders, double blocks);

}  // namespace dim3viz
