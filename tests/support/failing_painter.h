#pragma once

#include "raster/painter.h"

namespace dim3viz::test {

/// Stands in for a GPU that fails after painting a number of bands.
class FailingPainter final : public Painter {
 public:
  explicit FailingPainter(int bands) : left_(bands) {}

  void load(const Frame& frame) override { cpu_.load(frame); }
  std::span<const Pixel> paint(const Region& rows) override {
    if (left_-- <= 0) throw DeviceFailure("it fell off the bus");
    return cpu_.paint(rows);
  }

 private:
  int left_;
  CpuPainter cpu_;
};

}  // namespace dim3viz::test
