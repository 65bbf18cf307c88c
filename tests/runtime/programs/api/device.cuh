#pragma once

#include <algorithm>
#include <iterator>

#include "show.cuh"

__global__ void use_heap() { free(malloc(4)); }
__global__ void say_nothing() { printf("%s", ""); }

// It leaves out what tells one card from another, what is reserved, and what dim3viz lacks.
inline void properties() {
  const int skipped[] = {32,  33,  34,  36,  44,  50,  96,  102, 103, 107, 110,
                         112, 114, 116, 117, 118, 119, 120, 121, 122, 123, 124,
                         125, 127, 128, 129, 134, 139, 140, 141, 142, 144, 145};
  for (int attribute = 1; attribute < cudaDevAttrMax; ++attribute) {
    int value = 0;
    cudaDeviceGetAttribute(&value, (cudaDeviceAttr)attribute, 0);
    if (value != 0 && std::count(std::begin(skipped), std::end(skipped), attribute) == 0)
      printf("attribute %d: %d\n", attribute, value);
  }

  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  printf("%s, about %zu0 GiB\n", p.name, ((p.totalGlobalMem >> 30) + 5) / 10);
  p.ECCEnabled = p.pciBusID = p.pciDeviceID = p.pciDomainID = p.hostNumaId = 0;
  p.gpuPciDeviceID = p.gpuPciSubsystemID = 0;
  p.sparseCudaArraySupported = p.timelineSemaphoreInteropSupported = p.gpuDirectRDMASupported = 0;
  p.gpuDirectRDMAFlushWritesOptions = p.gpuDirectRDMAWritesOrdering = p.ipcEventSupported = 0;
  p.memoryPoolSupportedHandleTypes = p.deferredMappingCudaArraySupported = 0;
  p.clusterLaunch = p.unifiedFunctionPointers = 0;
  for (size_t at = offsetof(cudaDeviceProp, sharedMemPerBlock);
       at < offsetof(cudaDeviceProp, reserved); at += sizeof(int)) {
    int value;
    memcpy(&value, (char*)&p + at, sizeof value);
    if (value != 0) printf("field at byte %zu: %d\n", at, value);
  }
}

inline void limits() {
  printf("limits:");
  for (int limit = 0; limit <= cudaLimitPersistingL2CacheSize; ++limit) {
    size_t value = 1;
    const cudaError_t result = cudaDeviceGetLimit(&value, (cudaLimit)limit);
    result == cudaSuccess ? printf(" %zu", value) : printf(" %s", cudaGetErrorName(result));
  }
  printf("\n");
  cudaGetLastError();
}

inline void device() {
  int value = -1;
  unsigned flags = 99;
  size_t total;
  cudaDeviceProp p{};
  CALL(cudaGetDeviceCount(nullptr));
  CALL(cudaGetDevice(nullptr));
  CALL(cudaSetDevice(-1));
  CALL(cudaSetDevice(1));
  CALL(cudaGetDeviceProperties(&p, 1));
  CALL(cudaGetDeviceProperties(nullptr, 0));
  CALL(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 1));
  CALL(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
  CALL(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)255, 0));
  CALL(cudaChooseDevice(&value, &p));
  VALUE(value);
  CALL(cudaRuntimeGetVersion(&value));
  VALUE(value);
  CALL(cudaDriverGetVersion(nullptr));
  CALL(cudaGetDeviceFlags(&flags));
  VALUE(flags);
  CALL(cudaSetDeviceFlags(3));
  CALL(cudaSetDeviceFlags(1 << 12));
  CALL(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  cudaGetDeviceFlags(&flags);
  VALUE(flags);
  CALL(cudaMemGetInfo(nullptr, &total));
  cudaGetDeviceProperties(&p, 0);
  VALUE(total == p.totalGlobalMem);
  CALL(cudaDeviceCanAccessPeer(&value, 0, 0));
  VALUE(value);
  CALL(cudaDeviceCanAccessPeer(&value, 0, 1));
  CALL(cudaDeviceEnablePeerAccess(0, 0));
  CALL(cudaDeviceEnablePeerAccess(1, 0));
  CALL(cudaDeviceDisablePeerAccess(0));
  CALL(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));
  char bus[16];
  CALL(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
  CALL(cudaDeviceGetByPCIBusId(&value, bus));
  CALL(cudaDeviceGetByPCIBusId(&value, "0fff:fe:00.0"));
  cudaFuncCache cache;
  CALL(cudaDeviceSetCacheConfig((cudaFuncCache)7));
  CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  CALL(cudaDeviceGetCacheConfig(&cache));
  VALUE(cache);
  limits();
  CALL(cudaDeviceSetLimit(cudaLimitStackSize, 2001));
  CALL(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
  CALL(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 16 << 20));
  CALL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  CALL(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4));
  CALL(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
  CALL(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 32));
  CALL(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
  CALL(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 0));
  CALL(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1 << 30));

  limits();
  LAUNCH(use_heap<<<1, 1>>>());
  LAUNCH(say_nothing<<<1, 1>>>());
  CALL(cudaDeviceSynchronize());
  CALL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  CALL(cudaCtxResetPersistingL2Cache());
  for (int error : {0, 9, 700, 710, 12345})
    printf("%s: %s\n", cudaGetErrorName((cudaError_t)error),
           cudaGetErrorString((cudaError_t)error));
}
