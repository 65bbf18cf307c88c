// An event makes one stream wait for another.
#include <cstdio>

__global__ void shrink(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (; i < n; i += gridDim.x * blockDim.x)
    x[i] /= 3;
}

int main() {
  const int n = 1 << 18, bytes = n * sizeof(float);
  float *x, *d_x;
  cudaMallocHost(&x, bytes);
  cudaMalloc(&d_x, bytes);
  for (int i = 0; i < n; ++i) x[i] = 9;
  cudaStream_t copier, worker;
  cudaStreamCreate(&copier);
  cudaStreamCreate(&worker);
  cudaEvent_t copied;
  cudaEventCreate(&copied);

  cudaMemcpyAsync(d_x, x, bytes,
                  cudaMemcpyHostToDevice, copier);
  cudaEventRecord(copied, copier);
  cudaStreamWaitEvent(worker, copied);
  shrink<<<32, 256, 0, worker>>>(d_x, n);
  cudaDeviceSynchronize();
  cudaMemcpy(x, d_x, bytes, cudaMemcpyDeviceToHost);
  printf("x[0] = %g\n", x[0]);
  cudaFree(d_x);
  cudaFreeHost(x);
  return 0;
}
