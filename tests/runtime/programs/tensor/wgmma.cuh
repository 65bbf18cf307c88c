#pragma once

// `wgmma` on shared memory full of random numbers, read through many descriptors.

#include "data.cuh"

constexpr int wgmma_words = 8192;

#define SUMS "{%0,%1,%2,%3,%4,%5,%6,%7}"
#define HELD "{%8,%9,%10,%11}"

// The name, the instruction with its operands, the factors' format and the sums'.
#define GROUP_PRODUCTS(X)                                                   \
  X(w1, "m64n16k16.f32.f16.f16 " SUMS ",%12,%13,p,1,1,0,0", f16, f32)       \
  X(w2, "m64n16k16.f32.f16.f16 " SUMS ",%12,%13,p,-1,1,1,0", f16, f32)      \
  X(w3, "m64n32k16.f16.f16.f16 " SUMS ",%12,%13,p,1,-1,0,1", f16, f16)      \
  X(w4, "m64n16k16.f32.bf16.bf16 " SUMS "," HELD ",%13,p,1,1,1", bf16, f32) \
  X(w5, "m64n16k8.f32.tf32.tf32 " SUMS ",%12,%13,p,1,1", f32, f32)          \
  X(w6, "m64n16k32.f32.e4m3.e4m3 " SUMS ",%12,%13,p,1,1", e4m3, f32)        \
  X(w7, "m64n32k32.f16.e4m3.e4m3 " SUMS "," HELD ",%13,p,1,1", e4m3, f16)   \
  X(w8, "m64n16k32.f32.e5m2.e5m2 " SUMS "," HELD ",%13,p,1,1", e5m2, f32)   \
  X(w9, "m64n16k32.s32.s8.u8 " SUMS ",%12,%13,p", integers, integers)

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define GROUP_PRODUCT(instruction)                                                          \
  asm volatile(                                                                             \
      "{ .reg .pred p; setp.ne.b32 p, %14, 0; wgmma.fence.sync.aligned;"                    \
      "wgmma.mma_async.sync.aligned." instruction                                           \
      "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }"               \
      : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3]), "+r"(c[4]), "+r"(c[5]), "+r"(c[6]), \
        "+r"(c[7])                                                                          \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(start + 512), "l"(start), "r"(adds) \
      : "memory")
#else
#define GROUP_PRODUCT(instruction) c[0] = a[0] + start + adds
#endif

#define GROUP_KERNEL(name, instruction, ...)                                           \
  __global__ void name(const uint32_t* data, uint32_t* c, uint64_t layout, int adds) { \
    __shared__ __align__(1024) uint32_t tiles[wgmma_words];                            \
    for (int i = threadIdx.x; i < wgmma_words; i += 128) tiles[i] = data[i];           \
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");                       \
    __syncthreads();                                                                   \
    const uint32_t* a = data + 4 * threadIdx.x;                                        \
    const uint64_t start = layout + (shared_address(tiles) & 0x3ffff) / 16;            \
    c += 8 * threadIdx.x;                                                              \
    GROUP_PRODUCT(instruction);                                                        \
  }
GROUP_PRODUCTS(GROUP_KERNEL)

/// In bytes, apart from the last two, which are the descriptor's own fields.
struct Layout {
  uint64_t start, leading, stride, base, mode;
};

inline void group_products() {
  for (const Layout at : {Layout{0, 128, 256, 0, 0},
                          {48, 1024, 144, 0, 0},
                          {0, 16, 1024, 0, 1},
                          {96, 2048, 1024, 0, 1},
                          {384, 2048, 1024, 3, 1},
                          {32, 2048, 512, 0, 2},
                          {256, 1024, 256, 0, 3}}) {
    const uint64_t bits = at.start / 16 | at.leading / 16 << 16 | at.stride / 16 << 32 |
                          at.base << 49 | at.mode << 62;
#define TRY_GROUP(name, instruction, factors, sums)                                             \
  {                                                                                             \
    const OnDevice data(random_words(2 * wgmma_words, factors, 5)),                             \
        c(random_words(1024, sums, 6));                                                         \
    name<<<1, 128>>>(data.at + (at.mode == 3 ? wgmma_words : 0), c.at, bits, at.start != 48);   \
    c.print(#name " from " + std::to_string(at.start) + " in mode " + std::to_string(at.mode)); \
  }
    GROUP_PRODUCTS(TRY_GROUP)
  }
}
