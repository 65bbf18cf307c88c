// Kernels that each load one part of a GPU, from which the model's figures are taken.

#include <cuda_fp16.h>
#include <mma.h>

__device__ int thread_number() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }
__device__ int thread_count() { return static_cast<int>(gridDim.x * blockDim.x); }

__device__ unsigned scrambled(unsigned x) {
  x = (x ^ x >> 16) * 0x45d9f3bU;
  x = (x ^ x >> 16) * 0x45d9f3bU;
  return x ^ x >> 16;
}

__global__ void nothing() {}

// Memory.

__global__ void copy_words(const float* in, float* out) {
  out[thread_number()] = in[thread_number()];
}

__global__ void copy_vectors(const float4* in, float4* out) {
  out[thread_number()] = in[thread_number()];
}

__global__ void copy_bytes(const unsigned char* in, unsigned char* out) {
  out[thread_number()] = in[thread_number()];
}

__global__ void copy_in_loop(const float* in, float* out, int n) {
#pragma unroll 1
  for (int i = thread_number(); i < n; i += thread_count()) out[i] = in[i];
}

__global__ void fill(float* out) { out[thread_number()] = 1; }

/// Each pass reads all `n` vectors, and each time another SM has a given one.
__global__ void read_passes(const float4* in, float* out, int n) {
  const int i = thread_number() % (n / 4);
  float sum = 0;
  for (int part = 0; part < 4; ++part) {
    const float4 four = in[i + part * (n / 4)];
    sum += four.x + four.y + four.z + four.w;
  }
  if (sum < 0) *out = sum;
}

__global__ void read_strided(const float* in, float* out, unsigned stride, unsigned mask) {
  const float value = in[thread_number() * stride & mask];
  if (value < 0) *out = value;
}

__global__ void write_strided(float* out, unsigned stride, unsigned mask) {
  out[thread_number() * stride & mask] = 1;
}

__global__ void read_scattered(const float* in, float* out, unsigned mask) {
  const float value = in[scrambled(thread_number()) & mask];
  if (value < 0) *out = value;
}

__global__ void write_scattered(float* out, unsigned mask) {
  out[scrambled(thread_number()) & mask] = 1;
}

/// All of it stays in L1.
__global__ void read_nearby(const float* in, float* out, int stride, int n) {
  const float* mine = in + threadIdx.x % 32 * stride;
  float sum = 0;
  for (int i = 0; i < n; ++i) {
#pragma unroll
    for (int k = 0; k < 8; ++k) sum += mine[(i & 1) * 8 + k];
  }
  out[thread_number()] = sum;
}

__global__ void read_shared(float* out, int stride, int n) {
  __shared__ float words[2048];
  for (unsigned i = threadIdx.x; i < 2048; i += blockDim.x) words[i] = 1;
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < n; ++i) {
#pragma unroll
    for (int k = 0; k < 8; ++k) sum += words[threadIdx.x % 32 * stride + (i & 1) + 33 * k];
  }
  out[thread_number()] = sum;
}

__constant__ float table[1024];

__global__ void read_constant(float* out, int different, int n) {
  const unsigned mine = threadIdx.x % different;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += table[(mine + i) & 63];
  out[thread_number()] = sum;
}

template <int size>
__global__ void use_local(float* out, int lane_step, int n) {
  float own[size];
  for (int i = 0; i < size; ++i) own[i] = 0;
  for (int i = 0; i < n; ++i) own[(i * 5 + threadIdx.x * lane_step) % size] += 1;
  out[thread_number()] = own[n % size];
}
template __global__ void use_local<16>(float*, int, int);
template __global__ void use_local<256>(float*, int, int);

// Latency.

/// The buffer holds zeros, which the compiler cannot know.
__global__ void chase(const unsigned* in, unsigned* out, unsigned step, unsigned mask, int n) {
  unsigned place = thread_number();
  for (int i = 0; i < n; ++i) place = (place + in[place] + step) & mask;
  out[thread_number()] = place;
}

__global__ void chase_shared(unsigned* out, int n) {
  __shared__ unsigned next[32];
  next[threadIdx.x] = (threadIdx.x + 1) % 32;
  __syncthreads();
  unsigned place = threadIdx.x;
  for (int i = 0; i < n; ++i) place = next[place];
  out[thread_number()] = place;
}

__global__ void barriers(float* out, int n) {
  __shared__ float words[1024];
  float value = 1;
  for (int i = 0; i < n; ++i) {
    words[threadIdx.x] = value;
    __syncthreads();
    value += words[threadIdx.x ^ 32];
    __syncthreads();
  }
  out[thread_number()] = value;
}

__global__ void short_loop(float* out, int n) {
  float value = 1;
#pragma unroll 1
  for (int i = 0; i < n; ++i) value = value * 0.5F + 1;
  out[thread_number()] = value;
}

__global__ void uneven(float* out, int every, int n) {
  float value = 1;
  for (int i = blockIdx.x % every == 0 ? n : 16; i > 0; --i) value = value * 0.5F + 1;
  out[thread_number()] = value;
}

// Arithmetic. With many threads these show a unit's rate, and with few its latency.

#define CHAIN(name, Type, step)                                 \
  __global__ void name(Type* out, Type a, int n) {              \
    Type x = a + static_cast<Type>(threadIdx.x);                \
    for (int i = 0; i < n; ++i) {                               \
      _Pragma("unroll") for (int k = 0; k < 8; ++k) x = (step); \
    }                                                           \
    out[thread_number()] = x;                                   \
  }

CHAIN(float_fma, float, x* a + 1)
CHAIN(float_div, float, a / (x + 1))
CHAIN(float_sqrt, float, sqrtf(x + a))
CHAIN(float_exp, float, expf(-x))
CHAIN(float_log, float, logf(x + 2))
CHAIN(float_sin, float, sinf(x + a))
CHAIN(float_pow, float, powf(x + 1, a))
CHAIN(fast_sin, float, __sinf(x))
CHAIN(float_convert, float, static_cast<float>(static_cast<int>(x* a) + 3))
CHAIN(float_widen, float, static_cast<float>(x * 0.3 + 0.1))
CHAIN(float_shuffle, float, __shfl_xor_sync(~0U, x, 1) * a)
CHAIN(double_fma, double, x* a + 1)
CHAIN(double_div, double, a / (x + 1))
CHAIN(double_sqrt, double, sqrt(x + a))
CHAIN(double_exp, double, exp(-x))
CHAIN(int_mad, unsigned, x* x + a)
CHAIN(int_logic, unsigned, (x ^ x >> 3) + a)
CHAIN(int_div, int, 1000000007 / (x | 1) + a)
CHAIN(int_rem, int, (x * 77 + 1) % a)
CHAIN(int_count, unsigned, __popc(x) * a)
CHAIN(long_mad, unsigned long, x* x + a)
CHAIN(long_rem, unsigned long, (x * 6364136223846793005UL + 1) % a)

__global__ void tensor_product(const half* in, float* out, int n) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sum;
  load_matrix_sync(a, in, 16);
  load_matrix_sync(b, in, 16);
  fill_fragment(sum, 0);
  for (int i = 0; i < n; ++i) mma_sync(sum, a, b, sum);
  store_matrix_sync(&out[static_cast<size_t>(thread_number() / 32) * 256], sum, 16, mem_row_major);
}

// Atomics.

template <class T>
__global__ void add_at_one(T* total) {
  atomicAdd(total, static_cast<T>(threadIdx.x));
}
template __global__ void add_at_one(int*);
template __global__ void add_at_one(float*);
template __global__ void add_at_one(double*);

__global__ void take_ticket(int* counter, int* out) {
  out[thread_number()] = atomicAdd(counter, 1);
}

__global__ void add_from_leader(float* total) {
  if (threadIdx.x % 32 == 0) atomicAdd(total, 1);
}

template <class T>
__global__ void add_scattered(T* bins, unsigned mask, unsigned stride) {
  atomicAdd(&bins[static_cast<size_t>(scrambled(thread_number()) & mask) * stride], T{1});
}
template __global__ void add_scattered(int*, unsigned, unsigned);
template __global__ void add_scattered(float*, unsigned, unsigned);

__global__ void add_in_order(float* bins, unsigned mask) {
  atomicAdd(&bins[thread_number() & mask], 1);
}

template <class T, int amount>
__global__ void add_shared(T* out, unsigned mask, int n) {
  __shared__ T bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  unsigned state = scrambled(thread_number());
  for (int i = 0; i < n; ++i) {
    state = state * 1664525 + 1013904223;
    atomicAdd(&bins[state >> 24 & mask], static_cast<T>(amount));
  }
  __syncthreads();
  out[thread_number()] = bins[threadIdx.x];
}
template __global__ void add_shared<int, 1>(int*, unsigned, int);
template __global__ void add_shared<int, 3>(int*, unsigned, int);
template __global__ void add_shared<float, 1>(float*, unsigned, int);
