// Kernels whose variables the tests follow. They find a line by a part of its text.

#include <cuda_fp16.h>

struct Span {
  float* data;
  int size;
};

__device__ int twice(int x) {
  int doubled = 2 * x;
  return doubled;
}

__device__ __forceinline__ float squared(float v) {
  float square = v * v;
  return square;
}

__device__ void add_to(int& total, int more) { total += more; }

__device__ int factorial(int k) {
  if (k <= 1) return 1;
  return k * factorial(k - 1);
}

__global__ void kinds(float* a, int n, double scale, Span span) {
  __shared__ float tile[4][8];
  int i = threadIdx.x;
  const int seven = 7;
  char letter = 'a' + i;
  unsigned wrapped = 0U - i;
  unsigned char small = 100 * i;
  long long wide = -5000000000LL * i;
  __half half = __float2half(0.5F * i);
  double third = scale / 3;
  float endless = 1.0F / (i - 3);
  float* p = a + 4 * i;
  float2* pairs = (float2*)p;
  float* inside = &tile[1][i];
  float& last = a[n - 1];
  int* none = nullptr;
  float3 point = make_float3(1, 2, i);
  dim3 shape = blockDim;
  int table[2][2];
  table[1][0] = i;
  table[0][1] = seven;
  int* entry = &table[1][0];
  *inside = pairs->x + point.z + shape.x + *entry + letter + wrapped + small + wide + third;
  if (i == 0) last = *inside + __half2float(half) + endless + span.size + (none == nullptr);
}

__global__ void bools(int* out) {
  int i = threadIdx.x;
  bool used = i > 1;
  if (used) out[i] = 1;
  // nvcc leaves these assignments out of its debugging information.
  bool later = i > 2;
  used = !used;
  if (i == 0) out[i] = 2;
  if (later && used) out[i] = 3;
}

__global__ void scopes(int* out, int n) {
  int i = threadIdx.x;
  int sum = 0;
  for (int j = 0; j < 2; ++j) {
    int i = 10 + j;
    int once;
    if (j == 0) once = 5;
    if (j == 0) sum += once;
    sum += squared(i);
    n--;
  }
  int total = 1;
  add_to(total, twice(i));
  int either = i < 2 ? i : n;
  either = i < 3 ? either : 9;
  out[i] = sum + total + either + factorial(3);
}

__global__ void forgetful(float* out) {
  float sum;
  for (int j = 0; j < 2; ++j) {
    sum += j;  // NOLINT(clang-analyzer-core.uninitialized.Assign): on purpose.
  }
  out[threadIdx.x] = sum;
}

__global__ void lengthy(int* out, int n) {
  int i = threadIdx.x;
  int sum = i;
  for (int j = 0; j < n; ++j) {
    sum += 2;
  }
  out[i] = sum;
}
