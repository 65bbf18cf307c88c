// Each block adds up its part of `in`.

#define BLOCK 16

// The active threads are scattered through the warp.
__global__ void sum_interleaved(const int* in, int* sums) {
  __shared__ int part[BLOCK];
  int t = threadIdx.x;
  part[t] = in[blockIdx.x * BLOCK + t];
  __syncthreads();
  for (int step = 1; step < BLOCK; step *= 2) {
    if (t % (2 * step) == 0) part[t] += part[t + step];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}

// The active threads stay side by side.
__global__ void sum_sequential(const int* in, int* sums) {
  __shared__ int part[BLOCK];
  int t = threadIdx.x;
  part[t] = in[blockIdx.x * BLOCK + t];
  __syncthreads();
  for (int step = BLOCK / 2; step > 0; step /= 2) {
    if (t < step) part[t] += part[t + step];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}

// One warp needs no shared memory and no barrier.
__global__ void sum_shuffled(const int* in, int* sums) {
  int sum = in[blockIdx.x * 32 + threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, step);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

// Every thread queues at one address.
__global__ void sum_atomic(const int* in, int* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(total, in[i]);
}

// The two trees in place, for one block of any size.
__global__ void fold_interleaved(int* v) {
  unsigned t = threadIdx.x;
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    if (t % (2 * s) == 0) v[t] += v[t + s];
    __syncthreads();
  }
}

__global__ void fold_sequential(int* v) {
  unsigned t = threadIdx.x;
  for (unsigned s = blockDim.x / 2; s > 0; s /= 2) {
    if (t < s) v[t] += v[t + s];
    __syncthreads();
  }
}

void launch(const int* in, int* sums) {
  // --arg in=:mod7 sums=2
  sum_interleaved<<<2, BLOCK>>>(in, sums);
  // --arg in=:mod7 sums=2
  sum_sequential<<<2, BLOCK>>>(in, sums);
  // --arg in=:mod7 sums=1
  sum_shuffled<<<1, 32>>>(in, sums);
  // --arg in=:mod7 total=1
  sum_atomic<<<2, BLOCK>>>(in, sums);
  // --arg v=128:ones
  fold_interleaved<<<1, 128>>>(sums);
  // --arg v=128:ones
  fold_sequential<<<1, 128>>>(sums);
}
