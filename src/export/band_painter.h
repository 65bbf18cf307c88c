#pragma once

#include <functional>
#include "raster/painter.h"

namespace dim3viz {

/// Paints frames a band of rows at a time. If its painter's GPU fails, the CPU does all the rest.
class BandPainter {
 public:
  /// Is given each band's pixels, and the part of the frame that is done.
  using Consume = std::function<void(std::span<const Pixel>, double)>;

  explicit BandPainter(Painter& painter) : painter_(&painter) {}

  void paint(const Frame& frame, const Consume& consume);

  /// What went wrong with the GPU, or "".
  const std::string& failure() const { return failure_; }

 private:
  Painter* painter_;
  CpuPainter cpu_;
  std::string failure_;
};

/// Files' colours are not premultiplied.
Pixel straight(Pixel pixel);

}  // namespace dim3viz
