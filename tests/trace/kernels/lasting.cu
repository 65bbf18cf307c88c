// Pairs of kernels, in which the second uses what the first has left on the device.

#include <cstdlib>

__device__ int* kept;
__device__ int launches;

__global__ void keep(int* data) {
  kept = data;
  ++launches;
}

__global__ void add_to_kept(int step) {
  kept[threadIdx.x] += step;
  if (threadIdx.x == 0) ++launches;
}

__global__ void fill_heap(int n) {
  kept = static_cast<int*>(malloc(n * sizeof(int)));
  for (int i = 0; i < n; ++i) kept[i] = i * i;
}

__global__ void read_kept(int* out) { out[threadIdx.x] = kept[threadIdx.x]; }

__global__ void free_kept() { free(kept); }

struct Shape {
  __device__ virtual int area(int side) const = 0;
};
struct Square : Shape {
  __device__ int area(int side) const override { return side * side; }
};
struct Triangle : Shape {
  __device__ int area(int side) const override { return side * side / 2; }
};
__device__ Shape* shapes[2];

__global__ void make_shapes() {
  shapes[0] = new Square;
  shapes[1] = new Triangle;
}

__global__ void measure_shapes(int* out) { out[threadIdx.x] = shapes[threadIdx.x % 2]->area(10); }

__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*chosen)(int);

__global__ void choose(int which) { chosen = which == 0 ? twice : negated; }

__global__ void call_chosen(int* out) { out[threadIdx.x] = chosen(threadIdx.x); }
