// The same copy beside the same kernel, first from
// pageable memory and then from pinned memory.
#include <cstdlib>

__global__ void iterate(float* y) {
  float v = threadIdx.x / 32.0f;
  for (int i = 0; i < 16000; ++i) v = 1 - v * v;
  y[threadIdx.x] = v;
}

int main() {
  const int n = 1 << 20, bytes = n * sizeof(float);
  float *pinned, *d_x, *d_y;
  float* pageable = (float*)malloc(bytes);
  cudaMallocHost(&pinned, bytes);
  for (int i = 0; i < n; ++i)
    pageable[i] = pinned[i] = 1;
  cudaMalloc(&d_x, bytes);
  cudaMalloc(&d_y, 32 * sizeof(float));
  cudaStream_t copier, worker;
  cudaStreamCreate(&copier);
  cudaStreamCreate(&worker);

  cudaMemcpyAsync(d_x, pageable, bytes,
                  cudaMemcpyHostToDevice, copier);
  iterate<<<1, 32, 0, worker>>>(d_y);
  cudaDeviceSynchronize();

  cudaMemcpyAsync(d_x, pinned, bytes,
                  cudaMemcpyHostToDevice, copier);
  iterate<<<1, 32, 0, worker>>>(d_y);
  cudaDeviceSynchronize();

  cudaFree(d_x);
  cudaFree(d_y);
  cudaFreeHost(pinned);
  free(pageable);
  return 0;
}
