// Instructions that libraries and tuned code use. A mistake's line ends in its kernel's name.

#include <cuda_bf16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

__device__ unsigned scrambled(unsigned i) { return (i * 2654435761U ^ i >> 3U) * 2246822519U; }

// Each thread has three numbers, some of whose parts are equal or at their limits.
struct Sample {
  __device__ explicit Sample(unsigned* results) : out(results + threadIdx.x) {
    const unsigned i = threadIdx.x;
    a = scrambled(i + 1) | (i % 5 == 0 ? 0x7fff00ff : 0);
    b = i % 3 == 0 ? a ^ (scrambled(i) & 0xff80) : scrambled(i + 500) >> (i % 4 == 1 ? 26 : 0);
    c = scrambled(i + 1000);
  }
  __device__ void keep(unsigned value) {
    *out = value;
    out += blockDim.x;
  }

  unsigned a, b, c;
  unsigned* out;
};

#define TRY(text)                                                \
  {                                                              \
    unsigned d;                                                  \
    asm("{" text ";}" : "=r"(d) : "r"(s.a), "r"(s.b), "r"(s.c)); \
    s.keep(d);                                                   \
  }

__global__ void packed_video(unsigned* out) {
  Sample s(out);
  TRY("vadd4.u32.u32.u32 %0, %1, %2, %3")
  TRY("vadd4.s32.s32.u32.sat %0, %1, %2, %3")
  TRY("vsub4.u32.u32.s32.sat %0.b20, %1.b0123, %2.b7160, %3")
  TRY("vsub4.s32.s32.s32.add %0.b310, %1, %2, %3")
  TRY("vavrg4.s32.s32.s32 %0, %1, %2, %3")
  TRY("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3")
  TRY("vabsdiff4.s32.s32.s32.sat %0, %1, %2, %3")
  TRY("vmin4.s32.s32.u32 %0, %1, %2, %3")
  TRY("vmax4.u32.u32.u32 %0.b1, %1, %2, %3")
  TRY("vset4.s32.u32.lt %0, %1, %2, %3")
  TRY("vset4.u32.u32.eq.add %0, %1, %2, %3")
  TRY("vadd2.s32.s32.s32.sat %0, %1, %2, %3")
  TRY("vsub2.u32.u32.u32.add %0, %1.h01, %2.h13, %3")
  TRY("vavrg2.u32.u32.u32 %0.h1, %1, %2, %3")
  TRY("vset2.s32.s32.ge %0.h0, %1, %2, %3")
  for (const unsigned value :
       {__vabs2(s.a), __vabsss4(s.a), __vaddss2(s.a, s.b), __vaddus4(s.a, s.b), __vavgs4(s.a, s.b),
        __vcmpgts2(s.a, s.b), __vcmpleu4(s.a, s.b), __vhaddu4(s.a, s.b), __vmaxs2(s.a, s.b),
        __vminu4(s.a, s.b), __vnegss2(s.a), __vsads2(s.a, s.b), __vsadu4(s.a, s.b),
        __vsetne4(s.a, s.b), __vsubss4(s.a, s.b), __vsubus2(s.a, s.b), __vadd2(s.a, s.b)})
    s.keep(value);
}

__global__ void scalar_video(unsigned* out) {
  Sample s(out);
  TRY("vadd.s32.s32.u32.sat %0, %1, %2")
  TRY("vadd.u32.u32.u32.add %0, %1.b2, %2.h1, %3")
  TRY("vsub.s32.s32.s32.min %0, %1.h0, %2.b3, %3")
  TRY("vsub.u32.u32.u32.sat %0, %1, %2")
  TRY("vabsdiff.u32.s32.s32 %0, %1.b0, %2.b1")
  TRY("vmin.s32.s32.u32 %0, %1, %2")
  TRY("vmax.u32.u32.u32.max %0, %1.h1, %2, %3")
  TRY("vshl.u32.u32.u32.wrap.add %0, %1, %2, %3")
  TRY("vshl.u32.u32.u32.clamp %0, %1, %2")
  TRY("vshr.s32.s32.u32.clamp.add %0, %1, %2, %3")
  TRY("vset.s32.u32.le.add %0, %1.b1, %2.b1, %3")
}

__global__ void packed_integers(unsigned* out) {
  Sample s(out);
  TRY("dp2a.lo.s32.u32 %0, %1, %2, %3")
  TRY("dp2a.hi.u32.s32 %0, %1, %2, %3")
  TRY("add.sat.s32 %0, %1, %2")
  TRY("sub.sat.s32 %0, %1, %2")
  TRY("szext.wrap.s32 %0, %1, %2")
  TRY("szext.clamp.u32 %0, %1, %2")
  TRY("slct.u32.s32 %0, %1, %2, %3")
  TRY("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3")
  TRY("cvt.pack.sat.s16.s32 %0, %1, %2")
  TRY(".reg .f32 f; mov.b32 f, %1; cvt.rna.tf32.f32 %0, f")
  TRY(".reg .pred p, q; setp.lt.s32 p|q, %1, %2; selp.b32 %0, %1, %2, q; @p add.u32 %0, %0, 1")
  TRY(".reg .pred p; elect.sync %0|p, 0xffffffff; @p add.u32 %0, %0, 7")
  const int a = static_cast<int>(s.a), b = static_cast<int>(s.b), c = static_cast<int>(s.c);
  bool low, high;
  s.keep(__vimax3_s32_relu(a, b, c));
  s.keep(__vimin_s32_relu(a, b));
  s.keep(__vimax3_s16x2_relu(s.a, s.b, s.c));
  s.keep(__vimin3_u16x2(s.a, s.b, s.c));
  s.keep(__viaddmax_s16x2(s.a, s.b, s.c));
  s.keep(__vibmin_s16x2(s.a, s.b, &high, &low));
  s.keep(2 * high + low);
}

// None of these changes what the loads and stores do.
__global__ void cache_hints(const unsigned* in, unsigned* out) {
  const unsigned* from = in + threadIdx.x;
  unsigned long long policy;
  unsigned value, size;
  asm volatile("griddepcontrol.wait;");
  asm volatile("prefetch.global.L2::evict_last [%0];" ::"l"(from));
  asm volatile("prefetchu.L1 [%0];" ::"l"(from));
  asm volatile("createpolicy.fractional.L2::evict_first.b64 %0, 0.5;" : "=l"(policy));
  asm volatile("ld.global.L2::cache_hint.u32 %0, [%1], %2;" : "=r"(value) : "l"(from), "l"(policy));
  asm volatile("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size));
  asm volatile("st.global.L2::cache_hint.u32 [%0], %1, %2;" ::"l"(out + threadIdx.x),
               "r"(3 * value + size), "l"(policy));
  asm volatile("griddepcontrol.launch_dependents;");
}

__global__ void vector_atomics(float* out) {
  const float x = static_cast<float>(threadIdx.x);
  atomicAdd(reinterpret_cast<float4*>(out) + threadIdx.x % 4, make_float4(x, 1, -x, 0.5F));
  const float2 old = atomicAdd(reinterpret_cast<float2*>(out) + 8 + threadIdx.x, make_float2(x, 2));
  out[80 + threadIdx.x] = old.x + old.y + 1;
}

__global__ void which_sms(unsigned* out) {
  asm("mov.u32 %0, %%smid;" : "=r"(out[2 * blockIdx.x]));
  asm("mov.u32 %0, %%nsmid;" : "=r"(out[2 * blockIdx.x + 1]));
}

// The first warp hands numbers to the next two. The last takes no part.
__global__ void hand_over(unsigned* out, int threads, bool waits) {
  __shared__ unsigned box[32];
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (unsigned round = 0; round < 3 && warp < 3; ++round) {
    if (warp == 0) {
      box[lane] = scrambled(round * 32 + lane);
      asm volatile("bar.arrive 1, %0;" ::"r"(threads) : "memory");
      if (waits) asm volatile("bar.sync 2, 96;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, %0;" ::"r"(threads) : "memory");  // hand_over
      out[round * 128 + threadIdx.x] = box[(lane + warp) % 32];
      if (waits) asm volatile("bar.arrive 2, 96;" ::: "memory");
    }
    if (!waits) break;
  }
}

// Each half of the block counts its own threads.
__global__ void count_halves(unsigned* out) {
  unsigned count;
  asm volatile("{.reg .pred p; setp.ne.u32 p, %2, 0; bar.red.popc.u32 %0, %1, 64, p;}"
               : "=r"(count)
               : "r"(1 + threadIdx.x / 64), "r"(scrambled(threadIdx.x) >> 31U));
  __syncthreads();
  out[threadIdx.x] = count;
}

template <class Fragment>
__device__ void list(const Fragment& fragment, float*& out) {
  // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the load is empty in the host pass.
  for (int i = 0; i < fragment.num_elements; ++i, out += 32)
    *out = static_cast<float>(fragment.x[i]);
}

// Lists which elements each lane holds, and then a product whose terms have all sorts of sizes.
template <int M, int N, int K, class In, class Sum, class Stored = In>
__device__ void try_shape(float*& out) {
  __shared__ __align__(32) Stored factors[1024];
  __shared__ __align__(32) Sum sums[1024];
  constexpr bool whole = sizeof(Stored) == 1;
  wmma::fragment<wmma::matrix_a, M, N, K, In, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, M, N, K, In, wmma::col_major> right;
  wmma::fragment<wmma::matrix_a, M, N, K, In, wmma::col_major> other_left;
  wmma::fragment<wmma::matrix_b, M, N, K, In, wmma::row_major> other_right;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;
  for (int round = 0; round < 3; ++round) {
    for (unsigned i = threadIdx.x; i < 1024; i += 32) {
      const float number =
          ldexpf(static_cast<int>(scrambled(i + 9)), whole ? -24 : -29 - i * 7 % 9);
      const float coordinate = static_cast<float>(round == 0 ? i / 32 : i % 32);
      factors[i] = static_cast<Stored>(round < 2 ? coordinate : number);
      sums[i] = static_cast<Sum>(round < 2 ? coordinate : number);
    }
    __syncthreads();
    wmma::load_matrix_sync(left, factors, 32);
    wmma::load_matrix_sync(right, factors, 32);
    wmma::load_matrix_sync(other_left, factors, 32);
    wmma::load_matrix_sync(other_right, factors, 32);
    wmma::load_matrix_sync(sum, sums, 32, wmma::mem_row_major);
    if (round < 2) {
      list(left, out);
      list(right, out);
      list(other_left, out);
      list(other_right, out);
    } else {
      wmma::mma_sync(sum, left, other_right, sum);
      wmma::mma_sync(sum, other_left, right, sum);
      list(sum, out);
      __syncthreads();
      wmma::store_matrix_sync(sums, sum, 32, wmma::mem_col_major);
      __syncthreads();
      wmma::load_matrix_sync(sum, sums, 32, wmma::mem_row_major);
      if constexpr (sizeof(Sum) == 8) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the load has set them.
        for (Sum& each : sum.x) each = static_cast<Sum>(__double2loint(each) % 65536);
      }
    }
    list(sum, out);
    __syncthreads();
  }
}

__global__ void tall_tiles(float* out) {
  out += threadIdx.x;
  try_shape<32, 8, 16, half, float>(out);
  try_shape<32, 8, 16, half, half>(out);
  try_shape<32, 8, 16, __nv_bfloat16, float>(out);
  try_shape<32, 8, 16, signed char, int>(out);
}

__global__ void wide_tiles(float* out) {
  out += threadIdx.x;
  try_shape<8, 32, 16, half, float>(out);
  try_shape<8, 32, 16, half, half>(out);
  try_shape<8, 32, 16, __nv_bfloat16, float>(out);
  try_shape<8, 32, 16, signed char, int>(out);
}

__global__ void precise_tiles(float* out) {
  out += threadIdx.x;
  try_shape<16, 16, 8, wmma::precision::tf32, float, float>(out);
  try_shape<8, 8, 4, double, double>(out);
}

__global__ void sets_by_exchange(unsigned* out) {
  __shared__ unsigned total;
  atomicExch(&total, 5);
  __syncthreads();
  out[threadIdx.x] = total;
}
