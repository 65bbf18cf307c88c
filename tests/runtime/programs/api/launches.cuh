#pragma once

#include <cassert>

#include "show.cuh"

__global__ void __launch_bounds__(128) bounded() {}

__global__ void tiled(int* out) {
  __shared__ int tile[1024];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (out != nullptr) *out = tile[blockDim.x - 1];
}

inline void not_a_kernel() {}

inline void show_function(const void* kernel) {
  cudaFuncAttributes a{};
  CALL(cudaFuncGetAttributes(&a, kernel));
  printf("shared %zu, local %zu, threads %d, PTX %d, binary %d, dynamic %d, carveout %d\n",
         a.sharedSizeBytes, a.localSizeBytes, a.maxThreadsPerBlock, a.ptxVersion, a.binaryVersion,
         a.maxDynamicSharedSizeBytes, a.preferredShmemCarveout);
}

inline void launches() {
  LAUNCH(idle<<<0, 1>>>());
  LAUNCH(idle<<<1, 0>>>());
  LAUNCH(idle<<<1, 1025>>>());
  LAUNCH(idle<<<1, dim3(32, 33)>>>());
  LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(idle<<<1, dim3(65536, 65536)>>>());
  LAUNCH(idle<<<dim3(1, 65536), 1>>>());
  LAUNCH(idle<<<dim3(1, 1, 65536), 1>>>());
  LAUNCH(idle<<<1u << 31, 1>>>());
  LAUNCH(idle<<<1, 1, 49152>>>());
  LAUNCH(idle<<<1, 1, 49153>>>());
  LAUNCH(tiled<<<1, 1, 45057>>>(nullptr));
  LAUNCH(bounded<<<1, 128>>>());
  LAUNCH(bounded<<<1, 129>>>());
  CALL(cudaLaunchKernel((void*)nullptr, 1, 1, nullptr, 0, 0));
  CALL(cudaLaunchKernel((void*)not_a_kernel, 1, 1, nullptr, 0, 0));
  CALL(cudaLaunchKernel((void*)add, 1, 1, nullptr, 0, 0));
  CALL(cudaLaunchKernel((void*)idle, 1, 2048, nullptr, 0, 0));
  int sms, blocks = -1;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  CALL(cudaLaunchCooperativeKernel((void*)idle, 2 * sms, 1024, nullptr, 0, 0));
  CALL(cudaLaunchCooperativeKernel((void*)idle, 2 * sms + 1, 1024, nullptr, 0, 0));
  CALL(cudaLaunchCooperativeKernel((void*)idle, 1, 1025, nullptr, 0, 0));

  const cudaFuncAttribute dynamic = cudaFuncAttributeMaxDynamicSharedMemorySize,
                          carveout = cudaFuncAttributePreferredSharedMemoryCarveout;
  show_function((void*)tiled);
  show_function((void*)bounded);
  show_function((void*)not_a_kernel);
  const auto occupancy = [&](auto kernel, int threads, size_t shared) {
    blocks = -1;
    const cudaError_t result =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared);
    printf("%d threads, %zu bytes: %s, %d\n", threads, shared, cudaGetErrorName(result), blocks);
    cudaGetLastError();
  };
  for (int threads : {-1, 0, 1, 1024, 1025}) occupancy(tiled, threads, 0);
  for (size_t shared : {45056, 45057, 100000}) occupancy(tiled, 32, shared);
  occupancy(bounded, 256, 0);
  size_t room = 0;
  for (int wanted : {1, 4, 8, 16, 32, 33}) {
    CALL(cudaOccupancyAvailableDynamicSMemPerBlock(&room, tiled, wanted, 64));
    VALUE(room);
  }
  CALL(cudaFuncSetAttribute(tiled, dynamic, 228353));
  CALL(cudaFuncSetAttribute(tiled, dynamic, -2));
  CALL(cudaFuncSetAttribute(tiled, dynamic, 228352));
  occupancy(tiled, 32, 100000);
  cudaOccupancyAvailableDynamicSMemPerBlock(&room, tiled, 2, 64);
  VALUE(room);
  LAUNCH(tiled<<<1, 1, 228352>>>(nullptr));
  CALL(cudaFuncSetAttribute(tiled, dynamic, 100));
  LAUNCH(tiled<<<1, 1, 101>>>(nullptr));
  occupancy(tiled, 32, 101);
  CALL(cudaFuncSetAttribute(tiled, carveout, 101));
  CALL(cudaFuncSetAttribute(tiled, carveout, -2));
  for (int percent : {0, 10, 50}) {
    CALL(cudaFuncSetAttribute(tiled, carveout, percent));
    occupancy(tiled, 32, 0);
  }
  show_function((void*)tiled);
  CALL(cudaFuncSetAttribute(tiled, (cudaFuncAttribute)3, 0));
  CALL(cudaFuncSetCacheConfig(tiled, cudaFuncCachePreferL1));
  CALL(cudaFuncSetCacheConfig(tiled, (cudaFuncCache)7));
  const char* name = "";
  CALL(cudaFuncGetName(&name, (const void*)add));
  printf("%s\n", name);
  size_t offset = 0, size = 0;
  CALL(cudaFuncGetParamInfo((void*)add, 1, &offset, &size));
  printf("offset %zu, size %zu\n", offset, size);
  CALL(cudaFuncGetParamInfo((void*)add, 2, &offset, &size));
  CALL(cudaDeviceSynchronize());
}

__global__ void store(int* where) { *where = 1; }
__global__ void insist(int value) { assert(value == 1); }
__global__ void trap() { __trap(); }

// Each fault spoils the context, so each needs a process of its own.
inline void fault(const char* kind) {
  int *counter = new_counter(), *other = nullptr, value = 0;
  cudaStream_t stream = new_stream();
  cudaEvent_t event = new_event();
  static bool called = false;
  static cudaError_t told = cudaSuccess;
  if (strcmp(kind, "address") == 0) store<<<1, 1>>>(nullptr);
  if (strcmp(kind, "misaligned") == 0) store<<<1, 1>>>((int*)((char*)counter + 1));
  if (strcmp(kind, "assert") == 0) insist<<<1, 1>>>(0);
  if (strcmp(kind, "trap") == 0) trap<<<1, 1>>>();
  CALL(cudaDeviceSynchronize());
  CALL(cudaGetLastError());
  CALL(cudaPeekAtLastError());
  CALL(cudaDeviceSynchronize());
  if (strcmp(kind, "address") != 0) return;
  cudaDeviceProp properties;
  cudaFuncAttributes attributes;
  cudaPointerAttributes pointer;
  cudaGraph_t graph;
  size_t size;
  CALL(cudaMalloc(&other, 4));
  CALL(cudaMallocHost(&other, 4));
  CALL(cudaMemcpy(&value, counter, 4, cudaMemcpyDeviceToHost));
  CALL(cudaMemset(counter, 0, 4));
  LAUNCH(idle<<<1, 1>>>());
  CALL(cudaStreamQuery(stream));
  CALL(cudaEventRecord(event));
  CALL(cudaEventDestroy(event));
  CALL(cudaStreamDestroy(stream));
  CALL(cudaStreamCreate(&stream));
  CALL(cudaGraphCreate(&graph, 0));
  CALL(cudaLaunchHostFunc(0, [](void*) { called = true; }, nullptr));
  CALL(cudaStreamAddCallback(0, [](cudaStream_t, cudaError_t e, void*) { told = e; }, nullptr, 0));
  CALL(cudaGetDeviceCount(&value));
  CALL(cudaGetDevice(&value));
  CALL(cudaSetDevice(0));
  CALL(cudaGetDeviceProperties(&properties, 0));
  CALL(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  CALL(cudaRuntimeGetVersion(&value));
  CALL(cudaMemGetInfo(&size, &size));
  CALL(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  CALL(cudaFuncGetAttributes(&attributes, idle));
  CALL(cudaPointerGetAttributes(&pointer, counter));
  CALL(cudaFree(counter));
  CALL(cudaFree(nullptr));
  VALUE(called);
  VALUE(told);
  CALL(cudaDeviceReset());
  CALL(cudaMalloc(&other, 4));
  LAUNCH(idle<<<1, 1>>>());
  CALL(cudaDeviceSynchronize());
}

__device__ int seven = 7;

inline void reset() {
  int *counter = new_counter(), value = 1;
  size_t size = 0;
  unsigned flags = 0;
  cudaMemcpyToSymbol(seven, &value, sizeof value);
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20);
  cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 100);
  cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync);
  idle<<<0, 1>>>();
  CALL(cudaDeviceReset());
  CALL(cudaMemset(counter, 0, 4));
  CALL(cudaFree(counter));
  CALL(cudaMemcpyFromSymbol(&value, seven, sizeof value));
  VALUE(value);
  cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize);
  VALUE(size);
  cudaGetDeviceFlags(&flags);
  VALUE(flags);
  show_function((void*)tiled);
  counter = new_counter();
  add<<<2, 3>>>(counter, 1);
  VALUE(read(counter));
}
