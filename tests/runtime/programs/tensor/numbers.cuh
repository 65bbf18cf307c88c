#pragma once

// Narrow conversions, the SIMD intrinsics and vector atomics.

#include <cuda_fp8.h>

#include "data.cuh"

#define TO_PAIR(instruction) "{ .reg .b16 h; " instruction "; cvt.u32.u16 %0, h; }"
#define FROM_PAIR(instruction) "{ .reg .b16 h; cvt.u16.u32 h, %1; " instruction " %0, h; }"
#define CONVERSIONS(X)                                     \
  X(TO_PAIR("cvt.rn.satfinite.e4m3x2.f32 h, %1, %2"))      \
  X(TO_PAIR("cvt.rn.satfinite.relu.e5m2x2.f32 h, %1, %2")) \
  X(TO_PAIR("cvt.rn.satfinite.e5m2x2.f16x2 h, %3"))        \
  X(TO_PAIR("cvt.rn.satfinite.relu.e4m3x2.f16x2 h, %3"))   \
  X(FROM_PAIR("cvt.rn.f16x2.e4m3x2"))                      \
  X(FROM_PAIR("cvt.rn.f16x2.e5m2x2"))                      \
  X(FROM_PAIR("cvt.rn.relu.f16x2.e5m2x2"))                 \
  X("cvt.rna.tf32.f32 %0, %1;")                            \
  X("cvt.rna.satfinite.tf32.f32 %0, %1;")                  \
  X("cvt.rn.tf32.f32 %0, %1;")                             \
  X("cvt.rz.relu.tf32.f32 %0, %1;")                        \
  X("cvt.pack.sat.s16.s32 %0, %4, %1;")                    \
  X("cvt.pack.sat.u8.s32.b32 %0, %4, %1, %2;")             \
  X("cvt.pack.sat.s4.s32.b32 %0, %1, %4, %2;")

#define BOTH_WIDTHS(X, name) X(name##2(a, b)) X(name##4(a, b))
// clang-format off
#define INTRINSICS(X) \
  BOTH_WIDTHS(X, __vadd) BOTH_WIDTHS(X, __vaddss) BOTH_WIDTHS(X, __vsubus) \
  BOTH_WIDTHS(X, __vabsdiffs) BOTH_WIDTHS(X, __vabsdiffu) BOTH_WIDTHS(X, __vavgs) \
  BOTH_WIDTHS(X, __vhaddu) BOTH_WIDTHS(X, __vcmpgts) BOTH_WIDTHS(X, __vsetleu) \
  BOTH_WIDTHS(X, __vmaxs) BOTH_WIDTHS(X, __vminu) BOTH_WIDTHS(X, __vsads) BOTH_WIDTHS(X, __vsadu) \
  X(__vnegss2(a)) X(__vabsss4(a)) X(__vimax3_s16x2(a, b, c)) X(__viaddmax_s32_relu(a, b, c)) \
  X(__viaddmin_u16x2(a, b, c)) X(__vimin3_s16x2_relu(a, b, c)) X(__dp4a(a, b, c)) \
  X(__dp2a_hi(int(a), int(b), int(c))) X(__float_as_uint(float(__nv_fp8_e4m3(__uint_as_float(a)))))
// clang-format on

constexpr int number_count = 1024;

__global__ void work_out(int which, const uint32_t* floats, const uint32_t* halves, uint32_t* out) {
  const uint32_t a = floats[threadIdx.x], b = floats[threadIdx.x ^ 1], c = halves[threadIdx.x];
  const int small = int(c) >> threadIdx.x % 32;
#define CONVERT(text) \
  if (which-- == 0) asm(text : "=r"(out[threadIdx.x]) : "r"(a), "r"(b), "r"(c), "r"(small));
  CONVERSIONS(CONVERT)
#define CALL(call) \
  if (which-- == 0) out[threadIdx.x] = call;
  INTRINSICS(CALL)
}

__global__ void add_vectors(const uint4* in, uint4* out) {
  const uint4 v = in[threadIdx.x];
  out += 4 * threadIdx.x;
  const float4 old = atomicAdd((float4*)out, *(const float4*)&v);
  atomicAdd((float2*)(out + 1), {old.x, old.w});
  asm volatile("red.global.add.noftz.v4.f16x2 [%0], {%1,%2,%3,%4};" ::"l"(out + 2), "r"(v.x),
               "r"(v.y), "r"(v.z), "r"(v.w));
  asm volatile("red.global.max.noftz.v2.bf16x2 [%0], {%1,%2};" ::"l"(out + 3), "r"(v.x), "r"(v.y));
}

inline void numbers() {
  Words singles = random_words(number_count, f32, 9);
  const Words edges{0,          0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00001,
                    0x7f800001, 0x7f7fffff, 0x3f801000, 0x3f803000, 0x43e80000, 0x3a800000,
                    0x7fffffff, 0x00001000, 0x3f880000, 0x3f980000};
  std::copy(edges.begin(), edges.end(), singles.begin());
  const OnDevice floats(singles), halves(random_words(number_count, f16, 10)),
      out(Words(number_count, 0));
  int which = 0;
#define TRY_TEXT(text)                                                  \
  work_out<<<1, number_count>>>(which++, floats.at, halves.at, out.at); \
  out.print(text);
#define TRY_CALL(call) TRY_TEXT(#call)
  CONVERSIONS(TRY_TEXT)
  INTRINSICS(TRY_CALL)
  const OnDevice sums(random_words(4 * number_count, f32, 11));
  add_vectors<<<1, number_count / 4>>>((uint4*)floats.at, (uint4*)sums.at);
  sums.print("vector atomics");
}
