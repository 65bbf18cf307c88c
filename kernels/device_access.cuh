#pragma once

// How kernels read a volume and write a picture.

#include <cuda_runtime.h>

#include "kernels/paint.h"

namespace dim3viz {

struct Textures : DeviceResources {
  __device__ float value(glm::vec3 position) const {
    const glm::vec3 p = position * texels_per_voxel;
    return tex3D<float>(voxels, p.x, p.y, p.z) * scale + offset;
  }

  __device__ glm::vec3 differences(glm::vec3 position, bool /*wanted*/) const {
    const glm::vec3 p = position * texels_per_voxel;
    const auto at = [&](float x, float y, float z) { return tex3D<float>(voxels, x, y, z); };
    return scale * glm::vec3(at(p.x + 1, p.y, p.z) - at(p.x - 1, p.y, p.z),
                             at(p.x, p.y + 1, p.z) - at(p.x, p.y - 1, p.z),
                             at(p.x, p.y, p.z + 1) - at(p.x, p.y, p.z - 1));
  }
};

/// Filtering the texels' differences gives the differences of the filtered values, in one fetch.
struct SlopedTextures : Textures {
  static constexpr bool has_slopes = true;

  __device__ glm::vec3 differences(glm::vec3 position, bool /*wanted*/) const {
    const glm::vec3 p = position * texels_per_voxel;
    const auto found = tex3D<float4>(slopes, p.x, p.y, p.z);
    return {found.x, found.y, found.z};
  }
};

struct Surface : SurfaceTarget {
  // Surfaces take x in bytes.
  __device__ Pixel load(glm::ivec2 p) const {
    return surf2Dread<Pixel>(surface, p.x * 4, p.y - top);
  }
  __device__ void store(glm::ivec2 p, Pixel value) const {
    surf2Dwrite(value, surface, p.x * 4, p.y - top);
  }
};

__device__ inline glm::ivec2 place_in(const Region& area) {
  return area.min +
         glm::ivec2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
}

inline dim3 grid_over(const Region& area, dim3 block) {
  return {ceil_div<unsigned>(area.size().x, block.x), ceil_div<unsigned>(area.size().y, block.y)};
}

}  // namespace dim3viz
