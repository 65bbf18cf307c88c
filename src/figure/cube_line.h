#pragma once

// One axis of a `Clearance`. A cube's side is a distance to the nearest brick that is not clear, by
// the longest of the three axes, so it can be found for one axis after another.

#include <cstdint>

#include "base/host_device.h"

namespace dim3viz {

inline constexpr unsigned widest_cube = 254;

/// Takes the bricks of a line from the one that rays reach last, each with the side that the axes
/// so far allow it. It gives the least of max(distance, side) over the bricks that it has taken.
class CubeLine {
 public:
  HOST_DEVICE unsigned next(unsigned side) {
    // A brick that is further off and allows no less can never matter again.
    while (end_ != first_ && (queue_[(end_ - 1) % size] & 255U) >= side) --end_;
    queue_[end_++ % size] = static_cast<std::uint16_t>(taken_ << 8U | side);
    unsigned least = limit_from(first_);
    for (; first_ + 1 != end_; ++first_) {
      const unsigned nearer = limit_from(first_ + 1);
      if (nearer > least) break;
      least = nearer;
    }
    ++taken_;
    return least;
  }

 private:
  static constexpr unsigned size = 256;

  HOST_DEVICE unsigned limit_from(unsigned place) const {
    const unsigned entry = queue_[place % size], side = entry & 255U,
                   distance = (taken_ - (entry >> 8U)) & 255U;
    return distance > side ? distance : side;
  }

  std::uint16_t queue_[size];  ///< A brick's place modulo 256, and its side. The sides rise.
  unsigned first_ = 0, end_ = 0, taken_ = 0;
};

}  // namespace dim3viz
