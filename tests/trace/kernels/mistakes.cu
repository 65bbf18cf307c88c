// Kernels that the tracer must complain of, or refuse. A line that it must name has a comment.

#include <cassert>
#include <cstdio>

__global__ void endless(int* flag) {
  while (*(volatile int*)flag == 0) {  // endless
  }
}

__device__ __noinline__ int bottomless(int n) { return n == -1 ? 0 : bottomless(n + 1) ^ n; }

__global__ void endless_recursion(int* out) { *out = bottomless(*out); }

__global__ void failed_assert(int n) {
  assert(threadIdx.x < n);  // failed_assert
  __syncthreads();
}

__global__ void early_exit(int* out, int n) {
  if (threadIdx.x >= n) return;
  __syncthreads();  // early_exit
  out[threadIdx.x] = 1;
}

__global__ void unset_shared(int* out) {
  __shared__ int box[64];
  if (threadIdx.x < 32) box[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = box[threadIdx.x];  // unset_shared
}

__global__ void lockstep(int* data) {
  __shared__ volatile int box[64];
  const int t = threadIdx.x;
  box[t] = data[t], box[t + 32] = 0;
  __syncthreads();
  for (int gap = 16; gap > 0; gap /= 2) box[t] += box[t + gap];  // lockstep
  data[t] = box[t];
}

__global__ void half_warp_sync(int* out) {
  __shared__ int box[32];
  box[threadIdx.x] = threadIdx.x;
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  out[threadIdx.x] = box[threadIdx.x ^ 16];  // half_warp_sync
}

__global__ void zeroed_without_barrier(int* out) {
  __shared__ int bins[32];
  if (threadIdx.x < 32) bins[threadIdx.x] = 0;
  atomicAdd(&bins[threadIdx.x % 32], 1);  // zeroed_without_barrier
  __syncthreads();
  out[threadIdx.x] = bins[0];
}

__global__ void next_block(int* data) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int ahead = data[(i + blockDim.x) % (gridDim.x * blockDim.x)];
  __syncthreads();
  data[i] = ahead + 1;  // next_block
}

__global__ void lock_without_fence(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *count += 1;  // lock_without_fence
  atomicExch(lock, 0);
}

__global__ void same_value(int* found) {
  *found = 1;  // same_value
}

__global__ void past_tile(int* out) {
  __shared__ int first[32], second[32];
  first[threadIdx.x] = second[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = first[threadIdx.x + 1] + second[31 - threadIdx.x];  // past_tile
}

__global__ void past_local(int* out, int n) {
  int mine[4] = {};
  mine[n] = 1;  // past_local
  *out = mine[*out];
}

__global__ void after_free(int* out) {
  int* volatile mine = static_cast<int*>(malloc(8));
  free(mine);
  *out = *mine;  // after_free
}

__global__ void null_row(float** rows) {
  rows[0][threadIdx.x] = 1;  // null_row
}

__global__ void stranded_shuffle(int* out) {
  int v = threadIdx.x;
  if (v < 16) v += __shfl_down_sync(0xffffffff, v, 1);  // stranded_shuffle
  __syncthreads();
  out[threadIdx.x] = v;
}

__global__ void layered_texture(cudaTextureObject_t image, float* out) {
  *out = tex2DLayered<float>(image, 0, 0, 1);  // layered_texture
}

__global__ void read_clock(long long* out) {
  const long long start = clock64();  // read_clock
  while (clock64() - start < 1000) __nanosleep(10);
  out[threadIdx.x] = clock();
}

__global__ void count_events(unsigned* out) {
  asm("mov.u32 %0, %%pm0;" : "=r"(*out));  // count_events
}

__global__ void __launch_bounds__(64) bounded(int* out) { out[threadIdx.x] = 1; }

__global__ void parity(int* out) {
  const int t = threadIdx.x;
  int v = out[t];
  if (t % 4 == 0) {
    v += 3;  // parity: a quarter
  } else {
    v *= 5;  // parity: the rest
  }
  out[t] = v;  // parity: all
}

__global__ void chatter(int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) printf("%d ", blockIdx.x);
  out[i / 2 * 2] = 7;
}
