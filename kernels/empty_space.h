#pragma once

// Builds a volume's map of empty space on the GPU, and fills its texture from a kernel's buffer.
// Each function queues its kernels on `stream`, and returns the launches' status.

#include <cuda_runtime_api.h>

#include "figure/bricks.h"

namespace dim3viz {

/// Numbers in device memory, one for each voxel.
struct DeviceVoxels {
  enum Kind : std::uint8_t { unsigned_int, signed_int, floating, brain_float };

  const std::byte* first = nullptr;
  std::size_t stride = 4;  ///< In bytes.
  Kind kind = floating;
  unsigned size = 4;
};

/// The least and the greatest index of a brick that is not clear. `high` is -1 if all are.
struct OccupiedBricks {
  int low[3], high[3];
};

/// Writes the numbers as floats, from `least` to `most`. A NaN becomes `missing`.
cudaError_t launch_texels(const DeviceVoxels& from, Dim3 size, float least, float most,
                          float missing, cudaSurfaceObject_t into, cudaStream_t stream);

/// As `Bricks::peaks`, for a texture of floats whose fractions are `texel * scale + offset`.
cudaError_t launch_peaks(cudaTextureObject_t texels, const BrickGrid& grid, float scale,
                         float offset, std::uint16_t* peaks, cudaStream_t stream);

/// As `Clearance::cubes`. All three pointers are to device memory.
cudaError_t launch_cubes(const std::uint16_t* peaks, Dim3 count, const Sight& sight,
                         std::uint8_t* cubes, OccupiedBricks* occupied, cudaStream_t stream);

}  // namespace dim3viz
