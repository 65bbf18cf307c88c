#pragma once

#include "gpu/renderer.h"
#include "raster/painter.h"

namespace dim3viz {

/// Paints on the GPU, and copies the result to pinned host memory.
class CudaPainter final : public Painter {
 public:
  explicit CudaPainter(const Device& device) : renderer_(device) {}

  void load(const Frame& frame) override { renderer_.load(frame); }
  std::span<const Pixel> paint(const Region& rows) override;

 private:
  void reserve(glm::ivec2 size);

  Renderer renderer_;
  glm::ivec2 capacity_{0};
  Array array_;
  SurfaceObject surface_;
  PinnedMemory pixels_;
};

}  // namespace dim3viz
