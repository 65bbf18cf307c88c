#include <cuda_runtime.h>

#include "kernels/paint.h"

namespace dim3viz {
namespace {

// A warp covers 8 x 4 pixels: neighbouring rays do like work and read like voxels.
constexpr int tile_width = 8;
constexpr int tile_height = 16;

struct Textures : DeviceResources {
  __device__ float value(glm::vec3 p) const { return tex3D<float>(voxels, p.x, p.y, p.z); }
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

__device__ glm::ivec2 place_in(const Region& area) {
  return area.min +
         glm::ivec2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
}

dim3 grid_over(const Region& area) {
  return {static_cast<unsigned>(ceil_div(area.size().x, tile_width)),
          static_cast<unsigned>(ceil_div(area.size().y, tile_height))};
}

__global__ void fill(Pixel colour, Region region, Surface target) {
  if (const glm::ivec2 pixel = place_in(region); region.contains(pixel))
    target.store(pixel, colour);
}

template <class S>
__global__ void paint_pass(const S shader, Textures resources, Surface target, Region region,
                           Region area, Sampling sampling) {
  if (const glm::ivec2 patch = place_in(area); area.contains(patch)) {
    paint_patch(shader, resources, target, region, sampling, patch);
  }
}

}  // namespace

cudaError_t launch_fill(Pixel colour, const Region& region, SurfaceTarget target,
                        cudaStream_t stream) {
  fill<<<grid_over(region), dim3(tile_width, tile_height), 0, stream>>>(colour, region,
                                                                        Surface{target});
  return cudaGetLastError();
}

cudaError_t launch_pass(const Pass& pass, const Region& region, const DeviceResources& resources,
                        SurfaceTarget target, cudaStream_t stream) {
  const Region area = patches(region, pass.sampling);
  std::visit(
      [&](const auto& shader) {
        paint_pass<<<grid_over(area), dim3(tile_width, tile_height), 0, stream>>>(
            shader, Textures{resources}, Surface{target}, region, area, pass.sampling);
      },
      pass.shader);
  return cudaGetLastError();
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, fill);
}

}  // namespace dim3viz
