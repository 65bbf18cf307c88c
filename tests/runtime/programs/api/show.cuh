#pragma once

#include <cstdio>
#include <cstring>

// Prints a call's result, and the last error too if that differs.
inline void show_result(const char* call, cudaError_t result) {
  const cudaError_t last = cudaGetLastError();
  printf("%s: %s", call, cudaGetErrorName(result));
  if (last != result) printf(", last %s", cudaGetErrorName(last));
  printf("\n");
}

#define CALL(...) show_result(#__VA_ARGS__, __VA_ARGS__)
#define LAUNCH(...) (__VA_ARGS__, show_result(#__VA_ARGS__, cudaPeekAtLastError()))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

__global__ void idle() {}
__global__ void add(int* total, int amount) { atomicAdd(total, amount); }

inline int* new_counter() {
  int* counter;
  cudaMalloc(&counter, 2 * sizeof(int));
  cudaMemset(counter, 0, sizeof(int));
  cudaDeviceSynchronize();
  return counter;
}

inline int read(const int* counter) {
  int value = -1;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, counter, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

inline cudaEvent_t new_event() {
  cudaEvent_t event;
  cudaEventCreate(&event);
  return event;
}
