#pragma once

// Pixel code that is a template over `R` works on one ray if `R` is a float, as in a GPU's thread,
// and on a packet of rays if it is one of the CPU's vectors. Comparisons then give a mask, and `?:`
// chooses for each lane. The code can branch only on whether `some` lane needs the branch.

#include <bit>

#include "raster/pixel.h"

#ifdef DIM3VIZ_LANES
#include "raster/packet.h"
#endif

namespace dim3viz {

template <class R>
using Mask = decltype(R{} < R{});

template <class R>
using Integers = std::conditional_t<std::is_same_v<R, float>, int, Mask<R>>;

template <class R>
using Vec2 = glm::vec<2, R>;
template <class R>
using Vec3 = glm::vec<3, R>;
template <class R>
using Vec4 = glm::vec<4, R>;

HOST_DEVICE inline bool some(bool mask) { return mask; }

// One instruction on either processor. GLM's take two on a GPU, and `fminf` is a call on a CPU.
// Both give `b` if `a` is not a number.
#ifdef __CUDA_ARCH__
HOST_DEVICE inline float lesser(float a, float b) { return fminf(a, b); }
HOST_DEVICE inline float greater(float a, float b) { return fmaxf(a, b); }
HOST_DEVICE inline float inverse_root(float value) { return rsqrtf(value); }
#else
HOST_DEVICE inline float lesser(float a, float b) { return a < b ? a : b; }
HOST_DEVICE inline float greater(float a, float b) { return a > b ? a : b; }
HOST_DEVICE inline float inverse_root(float value) { return 1 / sqrtf(value); }
#endif

HOST_DEVICE inline float floored(float value) { return floorf(value); }
HOST_DEVICE inline float magnitude(float value) { return fabsf(value); }
HOST_DEVICE inline float with_sign(float value, float sign) { return copysignf(value, sign); }
HOST_DEVICE inline int truncated(float value) { return static_cast<int>(value); }
HOST_DEVICE inline float as_floats(int value) { return static_cast<float>(value); }
HOST_DEVICE inline unsigned bits_of(float value) { return std::bit_cast<unsigned>(value); }
HOST_DEVICE inline float from_bits(unsigned bits) { return std::bit_cast<float>(bits); }

HOST_DEVICE inline float look_up(const float* table, int index) { return table[index]; }

HOST_DEVICE inline unsigned look_up(const std::uint8_t* table, unsigned index) {
  return table[index];
}

HOST_DEVICE inline glm::vec4 look_up(const glm::vec4* table, int index) {
#ifdef __CUDA_ARCH__
  // GLM's vectors are not aligned, so the compiler would load each component apart.
  const float4 entry = __ldg(reinterpret_cast<const float4*>(table) + index);
  return {entry.x, entry.y, entry.z, entry.w};
#else
  return table[index];
#endif
}

/// For what is seldom needed: `function` of one position at a time, and 0 where it is not wanted.
template <class Function>
HOST_DEVICE glm::vec4 one_by_one(bool wanted, glm::vec3 position, const Function& function) {
  return wanted ? glm::vec4(function(position)) : glm::vec4(0);
}

/// The same value in every lane.
template <class R>
HOST_DEVICE R spread(float value) {
  return value - R{};
}

template <class R>
HOST_DEVICE Vec3<R> spread(glm::vec3 v) {
  return {spread<R>(v.x), spread<R>(v.y), spread<R>(v.z)};
}

template <class R>
HOST_DEVICE Vec3<R> choose(Mask<R> mask, Vec3<R> a, Vec3<R> b) {
  return {mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z};
}

template <class R>
HOST_DEVICE Vec4<R> choose(Mask<R> mask, Vec4<R> a, Vec4<R> b) {
  return {mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z, mask ? a.w : b.w};
}

/// `function` of the operands' x, of their y and of their z.
template <class Function, class... Vectors>
HOST_DEVICE auto on_each_axis(const Function& function, const Vectors&... vectors) {
  return Vec3<decltype(function(vectors.x...))>(function(vectors.x...), function(vectors.y...),
                                                function(vectors.z...));
}

HOST_DEVICE auto inner(const auto& a, const auto& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HOST_DEVICE auto blend(const auto& a, const auto& b, auto part) { return a + (b - a) * part; }
HOST_DEVICE auto smallest(const auto& v) { return lesser(v.x, lesser(v.y, v.z)); }
HOST_DEVICE auto largest(const auto& v) { return greater(v.x, greater(v.y, v.z)); }

template <class R>
HOST_DEVICE R clamped(R value, float low, float high) {
  return lesser(greater(value, low), high);
}

template <class R>
HOST_DEVICE Vec3<R> clamped(Vec3<R> v, glm::vec3 low, glm::vec3 high) {
  return {clamped(v.x, low.x, high.x), clamped(v.y, low.y, high.y), clamped(v.z, low.z, high.z)};
}

template <class R>
HOST_DEVICE Vec3<R> floored(Vec3<R> v) {
  return {floored(v.x), floored(v.y), floored(v.z)};
}

/// Axes are floats here, like all else that differs between lanes.
template <class R>
HOST_DEVICE Vec3<R> unit(R axis) {
  return {axis == 0 ? 1.0F : 0.0F, axis == 1 ? 1.0F : 0.0F, axis == 2 ? 1.0F : 0.0F};
}

}  // namespace dim3viz
