// A mistake: the kernel is given the host's array.
#include <cstdio>

__global__ void square(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= v[i];
}

int main() {
  const int n = 100;
  const size_t size = n * sizeof(float);
  float v[n];
  for (int i = 0; i < n; ++i) v[i] = i;

  float* d_v;
  cudaMalloc(&d_v, size);
  cudaMemcpy(d_v, v, size, cudaMemcpyHostToDevice);
  square<<<4, 32>>>(v, n);
  cudaMemcpy(v, d_v, size, cudaMemcpyDeviceToHost);
  printf("v[3] = %g\n", v[3]);
  cudaFree(d_v);
  return 0;
}
