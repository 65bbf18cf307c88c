#pragma once

#include "gpu/renderer.h"

namespace dim3viz {

/// Draws frames on the GPU with our ray marcher or the baseline, and times that kernel alone.
class RayTimer {
 public:
  RayTimer(const Device& device, glm::ivec2 size);

  /// In milliseconds. The frame must be of the timer's size.
  double ours(const Frame& frame);

  /// The same for a frame whose only pass is a `QuickVolumeShader`.
  double baseline(const Frame& frame);

  /// What was drawn last.
  std::vector<Pixel> pixels() const;

 private:
  Renderer renderer_;
  glm::ivec2 size_;
  Array picture_, table_;
  SurfaceObject surface_;
  TextureObject transfer_;
  Event start_, stop_;
};

}  // namespace dim3viz
