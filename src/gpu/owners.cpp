#include "gpu/owners.h"

#include <fmt/format.h>

#include "raster/painter.h"

namespace dim3viz {

void check_cuda(cudaError_t status, std::string_view call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would be blamed for it.
  throw DeviceFailure(fmt::format("{} failed: {} (error {})", call, cudaGetErrorString(status),
                                  static_cast<int>(status)));
}

DeviceMemory allocate(std::size_t bytes) {
  DeviceMemory memory;
  check_cuda(cudaMalloc(memory.out(), bytes), "cudaMalloc");
  return memory;
}

cudaResourceDesc describe_array(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}

SurfaceObject surface_of(cudaArray_t array) {
  const cudaResourceDesc resource = describe_array(array);
  SurfaceObject surface;
  check_cuda(cudaCreateSurfaceObject(surface.out(), &resource), "cudaCreateSurfaceObject");
  return surface;
}

}  // namespace dim3viz
