// A mistake: the result is not copied back.
#include <cstdio>

__global__ void count(int* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = i;
}

int main() {
  const int n = 100;
  int* d_v;
  cudaMalloc(&d_v, n * sizeof(int));
  count<<<4, 32>>>(d_v, n);
  cudaDeviceSynchronize();
  printf("v[3] = %d\n", d_v[3]);
  cudaFree(d_v);
  return 0;
}
