#pragma once

#include <span>
#include <stdexcept>

#include "raster/frame.h"

namespace dim3viz {

/// The GPU cannot go on. Whoever catches this carries on with a `CpuPainter`.
struct DeviceFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Paints frames into host memory.
class Painter {
 public:
  Painter() = default;
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  virtual ~Painter() = default;

  /// The frame must outlive the calls to `paint` that follow.
  virtual void load(const Frame& frame) = 0;

  /// Whole rows of the loaded frame, top first. They are valid until the next call.
  virtual std::span<const Pixel> paint(const Region& rows) = 0;

  /// What the user should know about the last rows, such as that a volume was downsampled.
  virtual std::string notice() const { return {}; }
};

/// How many rays this processor's vectors hold: 4, 8 or 16.
int widest_packet();

class CpuPainter final : public Painter {
 public:
  /// With one lane, each ray takes the steps that a GPU's thread does.
  explicit CpuPainter(int lanes = widest_packet()) : lanes_(lanes) {}

  void load(const Frame& frame) override { frame_ = &frame; }
  std::span<const Pixel> paint(const Region& rows) override;

 private:
  int lanes_;
  const Frame* frame_ = nullptr;
  std::vector<Pixel> pixels_;
};

}  // namespace dim3viz
