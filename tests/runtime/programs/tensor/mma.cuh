#pragma once

// Every `mma`, and WMMA's narrow integers, on registers full of random numbers.

#include <mma.h>

#include "data.cuh"

constexpr int mma_warps = 16;

#define D2 "{%0,%1}"
#define D4 "{%0,%1,%2,%3}"
#define A1 "{%4}"
#define A2 "{%4,%5}"
#define A4 "{%4,%5,%6,%7}"
#define B1 "{%8}"
#define B2 "{%8,%9}"

// The name, the instruction, its registers, and the formats of A, B and C.
#define PRODUCTS(X)                                                                            \
  X(p1, "m16n8k8.row.col.f32.f16.f16.f32", D4, A2, B1, f16, f16, f32)                          \
  X(p2, "m16n8k16.row.col.f32.f16.f16.f32", D4, A4, B2, f16, f16, f32)                         \
  X(p3, "m16n8k8.row.col.f16.f16.f16.f16", D2, A2, B1, f16, f16, f16)                          \
  X(p4, "m16n8k16.row.col.f16.f16.f16.f16", D2, A4, B2, f16, f16, f16)                         \
  X(p5, "m16n8k8.row.col.f32.bf16.bf16.f32", D4, A2, B1, bf16, bf16, f32)                      \
  X(p6, "m16n8k16.row.col.f32.bf16.bf16.f32", D4, A4, B2, bf16, bf16, f32)                     \
  X(p7, "m16n8k4.row.col.f32.tf32.tf32.f32", D4, A2, B1, f32, f32, f32)                        \
  X(p8, "m16n8k8.row.col.f32.tf32.tf32.f32", D4, A4, B2, f32, f32, f32)                        \
  X(p9, "m16n8k32.row.col.f32.e4m3.e4m3.f32", D4, A4, B2, e4m3, e4m3, f32)                     \
  X(p10, "m16n8k32.row.col.f32.e5m2.e4m3.f32", D4, A4, B2, e5m2, e4m3, f32)                    \
  X(p11, "m16n8k16.row.col.f32.e4m3.e5m2.f32", D4, A2, B1, e4m3, e5m2, f32)                    \
  X(p12, "m16n8k32.row.col.f16.e4m3.e4m3.f16", D2, A4, B2, e4m3, e4m3, f16)                    \
  X(p13, "m8n8k16.row.col.s32.s8.u8.s32", D2, A1, B1, integers, integers, integers)            \
  X(p14, "m16n8k16.row.col.s32.u8.s8.s32", D4, A2, B1, integers, integers, integers)           \
  X(p15, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", D4, A4, B2, integers, integers, integers) \
  X(p16, "m8n8k32.row.col.s32.s4.u4.s32", D2, A1, B1, integers, integers, integers)            \
  X(p17, "m16n8k32.row.col.s32.u4.u4.s32", D4, A2, B1, integers, integers, integers)           \
  X(p18, "m16n8k64.row.col.s32.s4.s4.s32", D4, A4, B2, integers, integers, integers)           \
  X(p19, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", D2, A1, B1, integers, integers, integers)  \
  X(p20, "m16n8k256.row.col.s32.b1.b1.s32.and.popc", D4, A4, B2, integers, integers, integers)

#define PRODUCT_KERNEL(name, instruction, D, A, B, ...)                \
  __global__ void name(const uint4* as, const uint4* bs, uint4* cs) {  \
    const uint4 a = as[threadIdx.x], b = bs[threadIdx.x];              \
    uint4 c = cs[threadIdx.x];                                         \
    asm("mma.sync.aligned." instruction " " D "," A "," B "," D ";"    \
        : "+r"(c.x), "+r"(c.y), "+r"(c.z), "+r"(c.w)                   \
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y)); \
    cs[threadIdx.x] = c;                                               \
  }
PRODUCTS(PRODUCT_KERNEL)

#define DOUBLE_PRODUCTS(X)              \
  X(d1, "m8n8k4", D2, A1, "{%12}")      \
  X(d2, "m16n8k4", D4, A2, "{%12}")     \
  X(d3, "m16n8k8", D4, A4, "{%12,%13}") \
  X(d4, "m16n8k16", D4, "{%4,%5,%6,%7,%8,%9,%10,%11}", "{%12,%13,%14,%15}")

#define DOUBLE_KERNEL(name, shape, D, A, B)                                                       \
  __global__ void name(const double* a, const double* b, double* c) {                             \
    a += 8 * threadIdx.x, b += 8 * threadIdx.x, c += 8 * threadIdx.x;                             \
    asm("mma.sync.aligned." shape ".row.col.f64.f64.f64.f64 " D "," A "," B "," D ";"             \
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])                                          \
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(a[4]), "d"(a[5]), "d"(a[6]), "d"(a[7]), \
          "d"(b[0]), "d"(b[1]), "d"(b[2]), "d"(b[3]));                                            \
  }
DOUBLE_PRODUCTS(DOUBLE_KERNEL)

template <class Number, int k>
__global__ void narrow_wmma(const uint32_t* a, const uint32_t* b, int* c) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 8, 8, k, Number, row_major> left;
  fragment<matrix_b, 8, 8, k, Number, col_major> right;
  fragment<accumulator, 8, 8, k, int> sum;
  load_matrix_sync(left, a, 2 * k);
  load_matrix_sync(right, b, k);
  load_matrix_sync(sum, c, 8, mem_col_major);
  if constexpr (k == 128) {
    bmma_sync(sum, left, right, sum);
  } else {
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(c + 64, sum, 16, mem_row_major);
}

template <class Factors, class Sums>
void try_product(void (*kernel)(const Factors*, const Factors*, Sums*), const char* name,
                 size_t words, int threads, Format left, Format right, Format sum) {
  const OnDevice a(random_words(words, left, 1)), b(random_words(words, right, 2)),
      c(random_words(words, sum, 3));
  kernel<<<1, threads>>>((Factors*)a.at, (Factors*)b.at, (Sums*)c.at);
  c.print(name);
}

inline void products() {
  constexpr int threads = 32 * mma_warps;
#define TRY(name, instruction, D, A, B, ...) \
  try_product(name, instruction, 4 * threads, threads, __VA_ARGS__);
  PRODUCTS(TRY)
#define TRY_DOUBLES(name, shape, ...) \
  try_product(name, shape ".f64", 16 * threads, threads / 2, f64_halves, f64_halves, f64_halves);
  DOUBLE_PRODUCTS(TRY_DOUBLES)
  using namespace nvcuda::wmma::experimental::precision;
  try_product(narrow_wmma<s4, 32>, "wmma.s4", 256, 32, integers, integers, integers);
  try_product(narrow_wmma<u4, 32>, "wmma.u4", 256, 32, integers, integers, integers);
  try_product(narrow_wmma<b1, 128>, "wmma.b1", 256, 32, integers, integers, integers);
}
