// Adds two vectors in unified memory.
#include <cstdio>

__global__ void sum(const float* a, const float* b,
                    float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

int main() {
  const int n = 100;
  float *a, *b, *c;
  cudaMallocManaged(&a, n * sizeof(float));
  cudaMallocManaged(&b, n * sizeof(float));
  cudaMallocManaged(&c, n * sizeof(float));
  for (int i = 0; i < n; ++i) a[i] = i;
  for (int i = 0; i < n; ++i) b[i] = 10 * i;

  sum<<<(n + 31) / 32, 32>>>(a, b, c, n);
  cudaDeviceSynchronize();
  printf("c[99] = %g\n", c[99]);
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  return 0;
}
