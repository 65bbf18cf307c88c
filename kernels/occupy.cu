#include "kernels/occupy.h"

namespace dim3viz {
namespace {

__device__ std::uint64_t now() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void occupy(std::uint64_t nanoseconds, BlockRun* runs) {
  // One thread watches the clock. The others wait at the barrier, and so keep their slots.
  if (threadIdx.x + threadIdx.y + threadIdx.z == 0) {
    BlockRun run{.start = now()};
    asm volatile("mov.u32 %0, %%smid;" : "=r"(run.sm));
    do {
      run.end = now();
    } while (run.end - run.start < nanoseconds);
    runs[(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] = run;
  }
  __syncthreads();
}

}  // namespace

cudaError_t launch_occupy(const Launch& launch, std::uint64_t nanoseconds, BlockRun* runs,
                          cudaStream_t stream) {
  const auto native = [](Dim3 size) { return dim3(size.x, size.y, size.z); };
  occupy<<<native(launch.grid), native(launch.block), launch.shared, stream>>>(nanoseconds, runs);
  return cudaGetLastError();
}

cudaError_t occupy_blocks_per_sm(const Launch& launch, int* blocks) {
  const cudaError_t status = cudaFuncSetAttribute(
      occupy, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(launch.shared));
  if (status != cudaSuccess) return status;
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      blocks, occupy, static_cast<int>(launch.threads_per_block()), launch.shared);
}

}  // namespace dim3viz
