#pragma once

#include "runtime/call.h"

namespace dim3viz::runtime {

/// What `cudaDeviceSetLimit` and its like have set. Only the heap's size changes any result.
struct DeviceLimits {
  std::map<cudaLimit, std::size_t> given;
  unsigned flags = 0;
  cudaFuncCache cache = cudaFuncCachePreferNone;
};

/// Throws a Failure for a value that has no name.
void check_cache_preference(cudaFuncCache preference);

}  // namespace dim3viz::runtime
