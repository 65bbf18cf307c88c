#pragma once

#include <random>

#include "launch/launch.h"

namespace dim3viz::test {

/// Seeded, so that a failure comes back on every run.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  unsigned between(unsigned low, unsigned high) {
    return low + static_cast<unsigned>(engine_() % (std::uint64_t{high} - low + 1));
  }
  bool chance() { return between(0, 1) == 1; }
  double real(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(engine_() >> 11U) * 0x1p-53;
  }

  /// Each component from 1 to `most`, every order of magnitude as likely, and often 1.
  Dim3 size(Dim3 most);
  Dim3 index(Dim3 size) {
    return {between(0, size.x - 1), between(0, size.y - 1), between(0, size.z - 1)};
  }

  /// Legal on current GPUs.
  Launch launch(Dim3 most_blocks);

  /// Often at a corner of the grid or the block.
  Thread thread(const Launch& launch);

 private:
  std::mt19937_64 engine_;
};

inline constexpr Dim3 largest_grid{2147483647, 65535, 65535};

}  // namespace dim3viz::test
