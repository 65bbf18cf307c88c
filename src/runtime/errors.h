#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace dim3viz::runtime {

/// `cudaErrorInvalidValue`
std::string_view error_name(cudaError_t error);

}  // namespace dim3viz::runtime
