#pragma once

// The operations of lanes.h for a vector of `DIM3VIZ_LANES` floats.

#include <immintrin.h>

#include <array>
#include <bit>
#include <concepts>

#include "raster/pixel.h"

namespace dim3viz {

inline constexpr int packet_size = DIM3VIZ_LANES;

using Floats = float __attribute__((vector_size(4 * packet_size)));
using Ints = int __attribute__((vector_size(4 * packet_size)));  ///< A mask too.
using Bits = unsigned __attribute__((vector_size(4 * packet_size)));
using Shorts = unsigned short __attribute__((vector_size(2 * packet_size)));

#if DIM3VIZ_LANES == 16
inline unsigned lanes_in(Ints mask) { return _mm512_movepi32_mask(std::bit_cast<__m512i>(mask)); }
inline Floats floored(Floats v) { return _mm512_maskz_roundscale_ps(0xffff, v, _MM_FROUND_FLOOR); }
inline Floats rough_inverse_root(Floats v) { return _mm512_maskz_rsqrt14_ps(0xffff, v); }
inline Floats permuted(Floats v, Ints from) {
  return _mm512_maskz_permutexvar_ps(0xffff, std::bit_cast<__m512i>(from), v);
}
#elif DIM3VIZ_LANES == 8
inline unsigned lanes_in(Ints mask) { return _mm256_movemask_ps(std::bit_cast<Floats>(mask)); }
inline Floats floored(Floats v) { return _mm256_floor_ps(v); }
inline Floats rough_inverse_root(Floats v) { return _mm256_rsqrt_ps(v); }
inline Floats permuted(Floats v, Ints from) {
  return _mm256_permutevar8x32_ps(v, std::bit_cast<__m256i>(from));
}
#else
inline unsigned lanes_in(Ints mask) { return _mm_movemask_ps(std::bit_cast<Floats>(mask)); }
inline Floats floored(Floats v) { return _mm_floor_ps(v); }
inline Floats rough_inverse_root(Floats v) { return _mm_rsqrt_ps(v); }
inline Floats permuted(Floats v, Ints from) {
  const auto bytes = std::bit_cast<__m128i>(from * 0x0404'0404 + 0x0302'0100);
  return std::bit_cast<Floats>(_mm_shuffle_epi8(std::bit_cast<__m128i>(v), bytes));
}
#endif

inline bool some(Ints mask) { return lanes_in(mask) != 0; }

inline Floats lesser(Floats a, Floats b) { return a < b ? a : b; }
inline Floats lesser(Floats a, float b) { return a < b ? a : b; }
inline Floats greater(Floats a, Floats b) { return a > b ? a : b; }
inline Floats greater(Floats a, float b) { return a > b ? a : b; }
inline Floats saturate(Floats v) { return lesser(greater(v, 0), 1); }

inline Floats inverse_root(Floats v) {
  const Floats rough = rough_inverse_root(v);
  return rough * (1.5F - 0.5F * v * rough * rough);
}

inline Ints truncated(Floats v) { return __builtin_convertvector(v, Ints); }
inline Floats as_floats(Ints v) { return __builtin_convertvector(v, Floats); }
inline Ints widened(Shorts v) { return __builtin_convertvector(v, Ints); }
inline Bits bits_of(Floats v) { return std::bit_cast<Bits>(v); }
inline Floats from_bits(Bits bits) { return std::bit_cast<Floats>(bits); }
inline Floats magnitude(Floats v) { return from_bits(bits_of(v) & 0x7fff'ffffU); }

inline Floats with_sign(Floats v, Floats sign) {
  return from_bits(bits_of(magnitude(v)) | (bits_of(sign) & 0x8000'0000U));
}

template <class Vector, class Function>
Vector from_lanes(const Function& function) {
  return [&]<int... lane>(std::integer_sequence<int, lane...>) {
    return Vector{function(lane)...};
  }(std::make_integer_sequence<int, packet_size>{});
}

inline Ints lane_numbers() {
  return from_lanes<Ints>([](int lane) { return lane; });
}

/// The lanes as an array in memory. Left to itself, the compiler takes each out of the register,
/// which is several times slower.
template <class Vector>
std::array<unsigned, packet_size> stored(Vector vector) {
  auto lanes = std::bit_cast<std::array<unsigned, packet_size>>(vector);
  asm("" : "+m"(lanes));
  return lanes;
}

// Most of these load each lane by itself, which is quicker than a gathering instruction.
inline Bits look_up(const std::uint8_t* table, Bits index) {
#if DIM3VIZ_LANES == 8
  // The table starts at a whole word, so the last word lies in its last page.
  const auto words = std::bit_cast<Bits>(_mm256_i32gather_epi32(
      reinterpret_cast<const int*>(table), std::bit_cast<__m256i>(index >> 2U), 4));
  return words >> (index << 3U & 31U) & 255U;
#else
  const auto at = stored(index);
  std::array<unsigned, packet_size> found;
  for (int lane = 0; lane < packet_size; ++lane) {
    found[lane] = table[at[lane]];
    asm("" : "+m"(found[lane]));
  }
  return std::bit_cast<Bits>(found);
#endif
}

inline Floats look_up(const float* table, Ints index) {
  const auto at = stored(index);
  return from_lanes<Floats>([&](int lane) { return table[at[lane]]; });
}

/// The even lanes of the two, and the odd ones.
inline glm::vec<2, Floats> unzipped(Floats low, Floats high) {
  return [&]<int... lane>(std::integer_sequence<int, lane...>) {
    return glm::vec<2, Floats>(__builtin_shufflevector(low, high, (2 * lane)...),
                               __builtin_shufflevector(low, high, (2 * lane + 1)...));
  }(std::make_integer_sequence<int, packet_size>{});
}

inline glm::vec<4, Floats> transposed(const std::array<glm::vec4, packet_size>& rows) {
  const auto parts = std::bit_cast<std::array<Floats, 4>>(rows);
  const auto first = unzipped(parts[0], parts[1]), second = unzipped(parts[2], parts[3]);
  const auto xz = unzipped(first.x, second.x), yw = unzipped(first.y, second.y);
  return {xz.x, yw.x, xz.y, yw.y};
}

inline glm::vec<4, Floats> look_up(const glm::vec4* table, Ints index) {
  const auto at = stored(index);
  std::array<glm::vec4, packet_size> rows;
  for (int lane = 0; lane < packet_size; ++lane) rows[lane] = table[at[lane]];
  return transposed(rows);
}

template <class Function>
[[gnu::noinline, gnu::flatten]] glm::vec<4, Floats> one_by_one(Ints wanted,
                                                               glm::vec<3, Floats> position,
                                                               const Function& function) {
  std::array<glm::vec4, packet_size> rows{};
  for (unsigned left = lanes_in(wanted); left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    rows[lane] = glm::vec4(function({position.x[lane], position.y[lane], position.z[lane]}));
  }
  return transposed(rows);
}

// GLM's operators need operands of one type. These also take floats that all lanes share.
template <int length, class Function>
glm::vec<length, Floats> combined(const auto& a, const auto& b, const Function& function) {
  const auto part = [](const auto& operand, int axis) {
    if constexpr (requires { operand.x; }) {
      return operand[axis];
    } else {
      return operand;
    }
  };
  glm::vec<length, Floats> result;
#pragma GCC unroll 4
  for (int axis = 0; axis < length; ++axis) result[axis] = function(part(a, axis), part(b, axis));
  return result;
}

#define DIM3VIZ_MIXED_OPERATOR(OP, A, B)                             \
  template <int n>                                                   \
  glm::vec<n, Floats> operator OP(const A& a, const B& b) {          \
    return combined<n>(a, b, [](auto x, auto y) { return x OP y; }); \
  }
template <int n>
using WideVec = glm::vec<n, Floats>;
template <int n>
using PlainVec = glm::vec<n, float>;
#define DIM3VIZ_MIXED_OPERATORS(OP)                   \
  DIM3VIZ_MIXED_OPERATOR(OP, WideVec<n>, PlainVec<n>) \
  DIM3VIZ_MIXED_OPERATOR(OP, PlainVec<n>, WideVec<n>) \
  DIM3VIZ_MIXED_OPERATOR(OP, WideVec<n>, float)       \
  DIM3VIZ_MIXED_OPERATOR(OP, PlainVec<n>, Floats)
DIM3VIZ_MIXED_OPERATORS(+)
DIM3VIZ_MIXED_OPERATORS(-)
DIM3VIZ_MIXED_OPERATORS(*)
#undef DIM3VIZ_MIXED_OPERATORS
#undef DIM3VIZ_MIXED_OPERATOR

}  // namespace dim3viz
