#pragma once

#include <optional>

#include "gpu/devices.h"
#include "gpu/volume_texture.h"
#include "kernels/paint.h"

namespace dim3viz {

/// Runs a frame's passes on a GPU, into any surface. Use it on the thread that made it.
class Renderer {
 public:
  explicit Renderer(const Device& device);

  /// The frame must outlive the calls to `draw` that follow.
  void load(const Frame& frame);

  /// Queues the kernels that paint `rows` of the loaded frame.
  void draw(const Region& rows, SurfaceTarget target);

  /// Waits for all that is queued. This is where a kernel's fault shows.
  void finish();

  cudaStream_t stream() const { return stream_.get(); }

 private:
  Stream stream_;
  const Frame* frame_ = nullptr;
  DeviceMemory tables_;
  std::size_t capacity_ = 0;
  std::optional<VolumeTexture> volume_;
};

}  // namespace dim3viz
