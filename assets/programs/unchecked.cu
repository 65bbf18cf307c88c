// A mistake: nothing checks that the launch worked.
#include <cstdio>

__global__ void twice(float* v) {
  v[threadIdx.x] *= 2;
}

int main() {
  const int n = 2000;
  const size_t size = n * sizeof(float);
  float v[n];
  for (int i = 0; i < n; ++i) v[i] = i;

  float* d_v;
  cudaMalloc(&d_v, size);
  cudaMemcpy(d_v, v, size, cudaMemcpyHostToDevice);
  twice<<<1, n>>>(d_v);
  cudaMemcpy(v, d_v, size, cudaMemcpyDeviceToHost);
  printf("v[3] = %g\n", v[3]);
  cudaFree(d_v);
  return 0;
}
