#pragma once

#include <memory>
#include <optional>

#include "gpu/device_bricks.h"
#include "kernels/paint.h"

namespace dim3viz {

/// The smallest factor by which the volume must be downsampled to fit `room` bytes of a GPU.
unsigned downsampling_to_fit(const Texels& texels, std::size_t room);

/// A volume on the GPU, as a filtered 3D texture.
class VolumeTexture {
 public:
  /// Downsamples a volume that would take more than `room` bytes.
  VolumeTexture(std::shared_ptr<const Voxels> voxels, std::size_t room, cudaStream_t stream);

  const Voxels* source() const { return source_.get(); }

  /// Says so if the volume was downsampled.
  std::string notice() const;

  /// All but the tables. It may queue kernels on `stream`, which must be the same each time.
  DeviceResources resources(const std::optional<Sight>& sight, cudaStream_t stream);

  /// Takes these numbers in place of its texels, which must be floats. Throws std::runtime_error if
  /// the volume was downsampled.
  void refresh(const DeviceVoxels& from, cudaStream_t stream);

 private:
  const Voxels& drawn() const { return reduced_ ? *reduced_ : *source_; }
  void add_slopes(cudaStream_t stream);

  std::shared_ptr<const Voxels> source_;
  unsigned factor_;
  std::unique_ptr<const Voxels> reduced_;
  Array array_, slope_array_;
  TextureObject texture_, slopes_;
  SurfaceObject surface_;
  DeviceBricks bricks_;
};

}  // namespace dim3viz
