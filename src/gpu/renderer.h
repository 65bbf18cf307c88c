#pragma once

#include <list>
#include <optional>

#include "gpu/devices.h"
#include "gpu/volume_texture.h"
#include "kernels/paint.h"

namespace dim3viz {

/// Runs a frame's passes on a GPU, into any surface. Use it on the thread that made it.
class Renderer {
 public:
  /// A volume may take `volume_room` bytes; by default, nearly all that is free when it arrives.
  explicit Renderer(const Device& device, std::optional<std::size_t> volume_room = std::nullopt);

  /// The frame must outlive the calls to `draw` that follow.
  void load(const Frame& frame);

  /// Queues the kernels that paint `rows` of the loaded frame.
  void draw(const Region& rows, SurfaceTarget target);

  /// Waits for all that is queued. This is where a kernel's fault shows.
  void finish();

  cudaStream_t stream() const { return stream_.get(); }

  /// After `finish`: what the kernels of the last `draw`'s volumes took, by the GPU's clock.
  double volume_milliseconds() const;

  /// Says so if the volume last drawn was downsampled.
  std::string notice() const;

  /// What a pass of the loaded frame reads, uploaded if need be.
  DeviceResources resources(const Pass& pass);

  /// From now on it draws these numbers for the volume. It returns once it has read them.
  void refresh(const std::shared_ptr<const Voxels>& voxels, const DeviceVoxels& from);

 private:
  using Takers = std::pair<std::shared_ptr<const Census>, DeviceMemory>;

  const std::uint32_t* takers_of(const std::shared_ptr<const Census>& census);
  VolumeTexture& texture_of(const std::shared_ptr<const Voxels>& voxels);
  std::size_t room() const;
  bool shows(const VolumeTexture& volume) const;
  void mark_time();

  Stream stream_;
  const Frame* frame_ = nullptr;
  DeviceMemory tables_;
  std::size_t capacity_ = 0;
  std::optional<std::size_t> volume_room_;
  std::list<VolumeTexture> volumes_;
  std::list<Takers> takers_;
  std::vector<Event> events_;  ///< Before and after each volume's kernel.
  std::size_t events_used_ = 0;
};

}  // namespace dim3viz
