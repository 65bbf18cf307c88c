#pragma once

#include "gpu/renderer.h"
#include "raster/painter.h"

namespace dim3viz {

/// Paints on the GPU, and copies the result to pinned host memory.
class CudaPainter final : public Painter {
 public:
  explicit CudaPainter(const Device& device, std::optional<std::size_t> volume_room = std::nullopt)
      : renderer_(device, volume_room) {}

  void load(const Frame& frame) override { renderer_.load(frame); }
  std::span<const Pixel> paint(const Region& rows) override;
  std::string notice() const override { return renderer_.notice(); }

  const Renderer& renderer() const { return renderer_; }
  Renderer& renderer() { return renderer_; }

 private:
  void reserve(glm::ivec2 size);

  Renderer renderer_;
  glm::ivec2 capacity_{0};
  Array array_;
  SurfaceObject surface_;
  PinnedMemory pixels_;
};

}  // namespace dim3viz
