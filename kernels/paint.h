#pragma once

#include <cuda_runtime_api.h>

#include "raster/frame.h"

namespace dim3viz {

/// What shaders read, on the GPU.
struct DeviceResources {
  const std::byte* tables = nullptr;
  cudaTextureObject_t voxels = 0;
  cudaTextureObject_t slopes = 0;  ///< The central differences at each texel, if there is room.
  float scale = 1, offset = 0;     ///< From what the texture reads to a fraction of the range.
  float texels_per_voxel = 1;      ///< Below 1 if the volume was downsampled.
  ClearanceMap clearance;
  const std::uint32_t* takers = nullptr;  ///< See `Ownership`.
};

/// An RGBA8 surface whose first row is row `top` of the frame.
struct SurfaceTarget {
  cudaSurfaceObject_t surface = 0;
  int top = 0;
};

// These queue a kernel on `stream`, and return the launch's status.
cudaError_t launch_fill(Pixel colour, const Region& region, SurfaceTarget target,
                        cudaStream_t stream);
cudaError_t launch_pass(const Pass& pass, const Region& region, const DeviceResources& resources,
                        SurfaceTarget target, cudaStream_t stream);

/// Writes the central differences of `size` texels to an array that has four halves for each.
cudaError_t launch_slopes(const DeviceResources& volume, Dim3 size, cudaSurfaceObject_t slopes,
                          cudaStream_t stream);

/// Fails if this build has no code that the current device can run.
cudaError_t probe_kernels();

}  // namespace dim3viz
