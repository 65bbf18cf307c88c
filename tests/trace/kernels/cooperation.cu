// Threads that work together, all correctly: none of these may get a finding.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

constexpr unsigned everyone = 0xffffffff;

__global__ void shuffles(const int* in, int* out) {
  const int t = threadIdx.x, v = in[t];
  int* o = out + t * 16;
  *o++ = __shfl_sync(everyone, v, t * 7), *o++ = __shfl_sync(everyone, v, 3, 8);
  *o++ = __shfl_up_sync(everyone, v, 3), *o++ = __shfl_up_sync(everyone, v, 2, 16);
  *o++ = __shfl_down_sync(everyone, v, 5, 8), *o++ = __shfl_xor_sync(everyone, v, 9);
  *o++ = __shfl_xor_sync(everyone, v + 0.5, 1) * 2, *o++ = __ballot_sync(everyone, v % 3);
  *o++ = __all_sync(everyone, v > 2), *o++ = __any_sync(everyone, v == 2);
  *o++ = __uni_sync(everyone, t < 32), *o++ = __match_any_sync(everyone, v % 5);
  int same;
  *o++ = __match_all_sync(everyone, t / 40, &same), *o++ = same;
  *o++ = __reduce_add_sync(everyone, v), *o++ = __reduce_max_sync(everyone, -v);
}

__global__ void divergent_warp(int* out) {
  __shared__ int box[32];
  const int t = threadIdx.x;
  const unsigned odd = __ballot_sync(everyone, t % 2);
  int v = t;
  if (t % 2) {
    v = __shfl_xor_sync(odd, v, 2);
    box[t] = v;
    __syncwarp();
    v += box[t - 1];
  } else {
    box[t] = 100 * t;
    __syncwarp();
    v += box[t + 1];
  }
  if (t < 16) {
    v += __shfl_xor_sync(everyone, v, 16);
  } else {
    v -= __shfl_xor_sync(everyone, 2 * v, 16);
  }
  out[t] = v;
}

__global__ void counting_barriers(int* out) {
  const int t = threadIdx.x;
  out[t] = __syncthreads_count(t % 3) + 1000 * __syncthreads_and(t < 999) +
           10000 * __syncthreads_or(t == 70);
}

__global__ void tiles(const int* in, int* out) {
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  const auto warp = cg::tiled_partition<32>(block);
  __shared__ int box[128];
  const int t = block.thread_rank();
  int v = in[t];
  for (int gap = tile.size() / 2; gap > 0; gap /= 2) v += tile.shfl_down(v, gap);
  box[t] = v;
  tile.sync();
  int* o = out + t * 5;
  *o++ = box[t - tile.thread_rank()], *o++ = tile.ballot(v % 2) + tile.meta_group_rank();
  *o++ = cg::reduce(warp, v, cg::plus<int>());
  block.sync();
  const cg::thread_group four = cg::tiled_partition(block, 4);
  box[t] = four.thread_rank() * v;
  four.sync();
  *o++ = box[t ^ 3];
  const auto same = cg::binary_partition(warp, t % 3 == 0);
  *o++ = same.size() + same.shfl(t, 1);
}

__global__ void large_tiles(const int* in, int* out) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  __shared__ int box[128];
  box[threadIdx.x] = in[threadIdx.x];
  tile.sync();
  out[threadIdx.x] = cg::reduce(tile, box[threadIdx.x ^ 33], cg::plus<int>());
}

__global__ void more_atomics(int* ints, unsigned long long* longs, float* floats, double* doubles,
                             __half* halves) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicMin(&ints[0], 50 - i), atomicMax(&ints[1], i - 50), atomicAdd_system(&ints[2], -i);
  atomicAdd(&longs[0], 1ULL << i % 40), atomicMax(&longs[1], 1ULL * i << 33);
  atomicXor(&longs[2], 1ULL * i * i << 20), atomicCAS(&longs[3], 3, 1ULL << 50);
  atomicAdd(&floats[i % 3], 0.25F * i), atomicExch(&floats[3], 2.5F);
  atomicAdd(&doubles[i % 2], 0.5 * i), atomicAdd(&halves[i % 4], __half(1));
  for (int seen = ints[3], old; (old = atomicCAS(&ints[3], seen, seen + i)) != seen;) seen = old;
}

__global__ void private_histogram(const unsigned char* text, unsigned* bins, int n) {
  __shared__ unsigned mine[16];
  if (threadIdx.x < 16) mine[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&mine[text[i] / 16], 1);
  __syncthreads();
  if (threadIdx.x < 16) atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

// The block that finishes last adds up what the others left.
__global__ void last_block_sums(const int* in, volatile int* partial, unsigned* done, int* total) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = in[blockIdx.x] * 3;
    __threadfence();
    last = atomicInc(done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (last && threadIdx.x < gridDim.x) atomicAdd(total, partial[threadIdx.x]);
  if (last && threadIdx.x == 0) *done = 0;
}

__global__ void locked_count(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void wait_for_later_warp(int* flag, int* message, int* out) {
  if (threadIdx.x == 63) {
    *message = 42;
    __threadfence_block();
    atomicExch(flag, 1);
  } else if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) __nanosleep(20);
    __threadfence_block();
    *out = *message;
  }
}

__global__ void scan(const int* in, int* out) {
  extern __shared__ int rows[];
  int *from = rows, *to = rows + blockDim.x;
  const int t = threadIdx.x;
  from[t] = in[t];
  __syncthreads();
  for (int gap = 1; gap < blockDim.x; gap *= 2) {
    to[t] = from[t] + (t >= gap ? from[t - gap] : 0);
    __syncthreads();
    int* const spare = from;
    from = to, to = spare;
  }
  out[t] = from[t];
}

__global__ void bitonic_sort(int* data) {
  __shared__ int keys[128];
  const unsigned t = threadIdx.x;
  keys[t] = data[t];
  __syncthreads();
  for (unsigned run = 2; run <= 128; run *= 2) {
    for (unsigned gap = run / 2; gap > 0; gap /= 2) {
      const unsigned other = t ^ gap;
      if (other > t && (keys[t] > keys[other]) == !(t & run)) {
        const int kept = keys[t];
        keys[t] = keys[other], keys[other] = kept;
      }
      __syncthreads();
    }
  }
  data[t] = keys[t];
}

__global__ void neighbouring_bytes(unsigned char* out) {
  __shared__ unsigned char bytes[64];
  bytes[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = bytes[63 - threadIdx.x];
}

template <class T>
__device__ void through_shared(T* data, int stride, int group) {
  __shared__ T tile[256];
  for (int i = threadIdx.x; i < 256; i += 32) tile[i] = data[i];
  __syncthreads();
  data[threadIdx.x] = tile[threadIdx.x / group * stride % 256];
}

__global__ void banks_of_doubles(double* data, int stride, int group) {
  through_shared(data, stride, group);
}

__global__ void banks_of_float4(float4* data, int stride, int group) {
  through_shared(data, stride, group);
}
