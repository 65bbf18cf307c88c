#include <cuda_runtime.h>

#include "tests/gpu/probes.h"

namespace dim3viz::test {
namespace {

dim3 native(Dim3 size) { return {size.x, size.y, size.z}; }

__global__ void nothing() {}

__global__ void place(Placement* placements) {
  const unsigned id = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  placements[id] = {lane, __shfl_sync(__activemask(), id, 0)};
}

}  // namespace

bool gpu_accepts(const Launch& launch) {
  nothing<<<native(launch.grid), native(launch.block), launch.shared>>>();
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}

std::vector<Placement> place_threads(Dim3 block) {
  std::vector<Placement> placements(static_cast<std::size_t>(product(block)));
  const std::size_t bytes = placements.size() * sizeof(Placement);
  Placement* on_device = nullptr;
  cudaMalloc(&on_device, bytes);
  place<<<1, native(block)>>>(on_device);
  cudaMemcpy(placements.data(), on_device, bytes, cudaMemcpyDeviceToHost);
  cudaFree(on_device);
  return placements;
}

}  // namespace dim3viz::test
