// Every kind of memory, structs, calls and the run-time library.

#include <cassert>
#include <cstdio>

struct Matrix {
  int width, height;
  float* elements;
};

struct Particle {
  float3 position;
  char kind;
  double mass;
  short history[3];
};

enum class Border { zero, clamp };

__constant__ float weights[5] = {1, 4, 6, 4, 1};
__constant__ int lookup[8];
__device__ int counter = 5;
__device__ int table[4] = {10, 20, 30};
__device__ int* cursor = &table[1];

__global__ void scale_matrix(Matrix m, float2 by) {
  const int x = threadIdx.x, y = threadIdx.y;
  if (x < m.width && y < m.height) m.elements[y * m.width + x] *= x % 2 ? by.x : by.y;
}

__global__ void move_particles(Particle* particles, float3 step) {
  Particle& p = particles[threadIdx.x];
  p.position = make_float3(p.position.x + step.x, p.position.y + step.y, p.position.z + step.z);
  p.mass += p.kind + p.history[threadIdx.x % 3];
}

__global__ void vectors(const uchar4* pixels, int2* pairs, double2* wide, short4* narrow) {
  const uchar4 p = pixels[threadIdx.x];
  pairs[threadIdx.x] = make_int2(p.x + p.y, p.z - p.w);
  wide[threadIdx.x] = make_double2(wide[threadIdx.x].y, p.x);
  narrow[threadIdx.x] = make_short4(-p.w, p.z, p.y, narrow[threadIdx.x].x);
}

__global__ void small_scalars(signed char c, unsigned short s, bool flag, long long big, double d,
                              Border border, double* out) {
  out[threadIdx.x] = (flag ? c : s) + big + d * threadIdx.x + (border == Border::clamp);
}

__global__ void blur(const float* __restrict__ in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = -2; k <= 2; ++k) sum += weights[k + 2] * __ldg(&in[min(max(i + k, 0), n - 1)]);
  if (i < n) out[i] = sum;
}

__global__ void variables(int* out) {
  out[threadIdx.x] = lookup[threadIdx.x % 8] + table[threadIdx.x % 4] + cursor[threadIdx.x % 2];
  atomicAdd(&counter, 2);
}

__global__ void local_sort(const int* in, int* out) {
  int mine[8];
  for (int k = 0; k < 8; ++k) {
    int at = k;
    const int value = in[threadIdx.x * 8 + k];
    for (; at > 0 && mine[at - 1] > value; --at) mine[at] = mine[at - 1];
    mine[at] = value;
  }
  for (int k = 0; k < 8; ++k) out[threadIdx.x * 8 + k] = mine[k];
}

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __noinline__ Particle heavier(Particle p, int* calls) {
  ++*calls;
  p.mass *= 2, p.history[*calls % 3] = p.kind;
  return p;
}

__device__ __noinline__ int twice(int x) { return 2 * x; }
__device__ __noinline__ int squared(int x) { return x * x; }

__global__ void calls(int* out) {
  const int t = threadIdx.x;
  int count = 0;
  Particle p{{1, 2, 3}, char(t), t + 0.5, {}};
  for (int k = 0; k < t % 4; ++k) p = heavier(p, &count);
  int (*const choices[])(int) = {twice, squared, fibonacci};
  out[t] = fibonacci(t % 9) + int(p.mass) + p.history[1] + count + choices[t % 3](t % 7);
}

struct Shape {
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int s) : side(s) {}
  __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
  __device__ int area() const override { return 3; }
};

__global__ void virtual_calls(int* out) {
  const Square square(threadIdx.x);
  const Strip strip;
  const Shape* shapes[] = {&square, &strip};
  out[threadIdx.x] = shapes[out[threadIdx.x] % 2]->area();
}

__global__ void branches(const int* in, int* out) {
  int n = in[threadIdx.x] + 1, steps = 0;
  while (n != 1) {
    if (++steps > 40) break;
    if (n % 2 == 0) {
      n /= 2;
      continue;
    }
    n = 3 * n + 1;
  }
  switch (steps % 7) {
    case 0:
      n += 5;
      [[fallthrough]];
    case 1:
      n *= 3;
      break;
    case 2:
      return;
    case 3:
      n = -n;
      break;
    case 4:
      n ^= 77;
      break;
    case 5:
      n <<= 2;
      break;
    default:
      n = 0;
  }
  out[threadIdx.x] = n + 1000 * steps;
}

__global__ void heap(int* out) {
  const int n = threadIdx.x % 5 + 1;
  int* mine = static_cast<int*>(malloc(n * sizeof(int)));
  int* other = new int[4];
  memset(other, 0, 4 * sizeof(int));
  for (int k = 0; k < n; ++k) mine[k] = k * threadIdx.x;
  memcpy(other, mine, min(n, 4) * sizeof(int));
  out[threadIdx.x] = mine[n - 1] + other[1] + other[3];
  delete[] other;
  free(mine);
}

__global__ void hello(int n) {
  assert(n > 0);
  if (threadIdx.x < 2) {
    printf("%s %d|%5.2f|%-4x|%c|%lld|%*u|%e|100%%\n", "thread", threadIdx.x, 1.5F * n, 255, 'z',
           -5000000000LL, 3, 7U, 0.25);
  }
}

namespace shapes {
template <class T, int Width>
__global__ void fill(T* out, T value) {
  for (int k = 0; k < Width; ++k) out[threadIdx.x * Width + k] = value + k;
}
}  // namespace shapes

int main() {
  shapes::fill<float, 8><<<1, 32>>>(nullptr, 1);
  shapes::fill<unsigned char, 2><<<1, 32>>>(nullptr, 1);
  puts("The host code ran.");
}
