// A mistake: the host does not wait for the kernel.
#include <cstdio>

__global__ void add_one(int* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] += 1;
}

int main() {
  const int n = 100;
  int* v;
  cudaMallocManaged(&v, n * sizeof(int));
  for (int i = 0; i < n; ++i) v[i] = i;

  add_one<<<4, 32>>>(v, n);
  printf("v[99] = %d\n", v[99]);
  cudaFree(v);
  return 0;
}
