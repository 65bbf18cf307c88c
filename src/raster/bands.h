#pragma once

#include <algorithm>
#include <chrono>

#include "raster/frame.h"

namespace dim3viz {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

/// Deals out a frame's rows in bands that each take about 10 ms. That keeps a window responsive, a
/// display GPU's watchdog quiet, and a huge export out of memory.
class Bands {
 public:
  Bands() = default;
  explicit Bands(glm::ivec2 size) : size_(size) {}

  bool done() const { return row_ >= size_.y; }
  double fraction() const { return static_cast<double>(row_) / size_.y; }

  /// Calls `paint(rows)` for the next band. If that throws, the band is still to do.
  template <class Paint>
  void next(const Paint& paint) {
    constexpr Milliseconds aim{10};
    // The time of an empty band says nothing of the next one, so there is a ceiling as well.
    constexpr int most_pixels = 1 << 19;
    const int end = std::min(size_.y, row_ + height_);
    const auto start = Clock::now();
    paint(Region{{0, row_}, {size_.x, end}});
    const double faster = std::min(aim / Milliseconds(Clock::now() - start), 2.0);
    height_ = std::clamp(static_cast<int>(height_ * faster), 4,
                         std::min(most_pixels / size_.x, size_.y / 16 + 4));
    row_ = end;
  }

 private:
  glm::ivec2 size_{0};
  int row_ = 0;
  int height_ = 8;
};

}  // namespace dim3viz
