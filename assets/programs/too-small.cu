// A mistake: cudaMalloc counts bytes.
#include <cstdio>

int main() {
  const int n = 100;
  const size_t size = n * sizeof(float);
  float v[n];
  for (int i = 0; i < n; ++i) v[i] = i;

  float* d_v;
  cudaMalloc(&d_v, n);
  cudaMemcpy(d_v, v, size, cudaMemcpyHostToDevice);
  cudaFree(d_v);
  return 0;
}
