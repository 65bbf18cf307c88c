#pragma once

#include <cuda_runtime_api.h>
#include "launch/schedule.h"

namespace dim3viz {

/// Queues a kernel of the launch's shape whose blocks each keep busy for `nanoseconds`, and note
/// where and when in `runs`. Times are the GPU's own clock.
cudaError_t launch_occupy(const Launch& launch, std::uint64_t nanoseconds, BlockRun* runs,
                          cudaStream_t stream);

/// How many of that kernel's blocks an SM holds. It also opts the kernel in to the launch's shared
/// memory.
cudaError_t occupy_blocks_per_sm(const Launch& launch, int* blocks);

}  // namespace dim3viz
