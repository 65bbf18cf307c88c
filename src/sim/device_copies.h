#pragma once

#include "ptx/module.h"

namespace dim3viz::sim {

/// A kernel's `cudaMemcpyAsync` or `cudaMemsetAsync` launches a child grid that does the work, as
/// in CUDA's own library. This adds the code for each such call, and gives that code its line.
void define_device_copies(ptx::Module& module);

}  // namespace dim3viz::sim
