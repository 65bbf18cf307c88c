#pragma once

// The usual CUDA ray marcher, after the description of NVIDIA's volumeRender sample: one thread to
// a pixel in 16 x 16 blocks, fixed steps through a 3D texture, a 1D transfer texture and an early
// exit. It has our camera, step, transfer function and lighting.

#include "kernels/paint.h"

namespace dim3viz {

/// `transfer` is the caster's table of materials, filtered and addressed by entry.
cudaError_t launch_baseline(const RayCaster& caster, const DeviceResources& volume,
                            cudaTextureObject_t transfer, const Region& region,
                            SurfaceTarget target, cudaStream_t stream);

}  // namespace dim3viz
