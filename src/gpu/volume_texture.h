#pragma once

#include <memory>

#include "figure/voxels.h"
#include "gpu/owners.h"

namespace dim3viz {

/// A volume on the GPU, as a filtered 3D texture.
class VolumeTexture {
 public:
  VolumeTexture(std::shared_ptr<const Voxels> voxels, cudaStream_t stream);

  const Voxels* source() const { return source_.get(); }
  cudaTextureObject_t texture() const { return texture_.get(); }
  const std::uint16_t* peaks() const { return static_cast<const std::uint16_t*>(peaks_.get()); }

 private:
  std::shared_ptr<const Voxels> source_;
  Array array_;
  TextureObject texture_;
  DeviceMemory peaks_;
};

}  // namespace dim3viz
