#include <cuda_fp16.h>

#include "kernels/device_access.cuh"

namespace dim3viz {
namespace {

// A warp covers 8 x 4 pixels: neighbouring rays do like work and read like voxels.
constexpr dim3 tile(8, 16);

/// The user chooses a volume's block, so its kernels must have few enough registers for any.
constexpr int largest_block = 1024;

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

__global__ void find_slopes(Textures volume, Dim3 size, cudaSurfaceObject_t slopes) {
  const Dim3 texel(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y, blockIdx.z);
  if (texel.x >= size.x) return;
  const glm::vec3 slope =
      volume.differences((glm::vec3(texel) + 0.5F) / volume.texels_per_voxel, true);
  const auto half = [](float value) { return __half_as_ushort(__float2half(value)); };
  const glm::ivec3 at(texel);
  surf3Dwrite(make_ushort4(half(slope.x), half(slope.y), half(slope.z), 0), slopes, at.x * 8, at.y,
              at.z);
}

template <class S, class Field = Textures, int most_threads = largest_block, int least_blocks = 1>
__global__ void __launch_bounds__(most_threads, least_blocks)
    paint_volume(const __grid_constant__ S shader, const __grid_constant__ Field resources,
                 Surface target, Region region, Region area, Sampling sampling) {
  // Blocks start in order, and the longest rays are in the middle. Were they last, the GPU would
  // stand nearly idle while they finished.
  const int outward = static_cast<int>(blockIdx.y + 1) / 2 * (blockIdx.y % 2 == 0 ? -1 : 1);
  const int row = static_cast<int>(gridDim.y - 1) / 2 + outward;
  const glm::ivec2 patch =
      area.min + glm::ivec2(blockIdx.x * blockDim.x + threadIdx.x, row * blockDim.y + threadIdx.y);
  if (area.contains(patch)) paint_patch(shader, resources, target, region, sampling, patch);
}

__global__ void __launch_bounds__(largest_block)
    paint_steps(const StepsShader shader, const Textures resources, Surface target, Region region,
                Region area, Sampling sampling) {
  __shared__ int most[largest_block / warp_size];
  const unsigned id = threadIdx.y * blockDim.x + threadIdx.x, warp = id / warp_size;
  const glm::ivec2 patch = place_in(area);
  if (id % warp_size == 0) most[warp] = 0;
  __syncthreads();
  atomicMax(&most[warp], shader.steps(patch, resources));
  __syncthreads();
  store_patch(shader.heat(most[warp]), target, region, sampling, patch);
}

}  // namespace

cudaError_t launch_fill(Pixel colour, const Region& region, SurfaceTarget target,
                        cudaStream_t stream) {
  fill<<<grid_over(region, tile), tile, 0, stream>>>(colour, region, Surface{target});
  return cudaGetLastError();
}

cudaError_t launch_pass(const Pass& pass, const Region& region, const DeviceResources& resources,
                        SurfaceTarget target, cudaStream_t stream) {
  std::visit(
      [&]<class S>(S shader) {
        if constexpr (std::is_base_of_v<RayCaster, S>)
          shader.overlay.look.owners.takers = resources.takers;
        const auto launch = [&]<class Field, class... Others>(void (*kernel)(S, Field, Others...),
                                                              const Region& area, dim3 block) {
          Field field;
          static_cast<DeviceResources&>(field) = resources;
          kernel<<<grid_over(area, block), block, 0, stream>>>(shader, field, Surface{target},
                                                               region, area, pass.sampling);
        };
        const Region area = patches(region, pass.sampling);
        if constexpr (std::is_same_v<S, StepsShader>) {
          const glm::ivec2 block = shader.block();
          const Region blocks = shader.blocks_over(area);
          launch(paint_steps,
                 {shader.corner + blocks.min * block, shader.corner + blocks.max * block},
                 dim3(block.x, block.y));
        } else if constexpr (std::is_base_of_v<RayCaster, S>) {
          const glm::uvec2 block = shader.overlay.look.ray_block;
          if constexpr (std::is_same_v<S, QuickVolumeShader>) {
            // With room for 80 registers rather than 64, nothing spills: that saves a tenth.
            if (block.x * block.y <= 256) {
              return resources.slopes != 0
                         ? launch(paint_volume<S, SlopedTextures, 256, 3>, area, {block.x, block.y})
                         : launch(paint_volume<S, Textures, 256, 3>, area, {block.x, block.y});
            }
          }
          launch(paint_volume<S>, area, {block.x, block.y});
        } else {
          launch(paint_pass<S>, area, tile);
        }
      },
      pass.shader);
  return cudaGetLastError();
}

cudaError_t launch_slopes(const DeviceResources& volume, Dim3 size, cudaSurfaceObject_t slopes,
                          cudaStream_t stream) {
  constexpr unsigned block = 128;
  find_slopes<<<dim3(ceil_div(size.x, block), size.y, size.z), block, 0, stream>>>(Textures{volume},
                                                                                   size, slopes);
  return cudaGetLastError();
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, fill);
}

}  // namespace dim3viz
