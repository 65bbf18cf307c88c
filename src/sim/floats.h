#pragma once

// Floating-point numbers as the GPU stores and rounds them.

#include <cfenv>
#include <cmath>

#include "sim/program.h"

namespace dim3viz::sim {

/// For a pair, its low half.
double decode(std::uint64_t bits, Type type);

/// The bits of the float that equals a half. Loops of it can be vectorised.
inline std::uint32_t single_of_half(std::uint32_t half) {
  const std::uint32_t moved = (half & 0x7fffU) << 13U;
  const auto finite = std::bit_cast<std::uint32_t>(std::bit_cast<float>(moved) * 0x1p112F);
  return (half & 0x8000U) << 16U | finite | (ones_if((half & 0x7c00U) == 0x7c00) & 0x7f800000U);
}

/// The bits of the half that equals an 8-bit float, which is E5M2 or else E4M3.
inline std::uint32_t half_of_byte(std::uint32_t byte, bool is_e5m2) {
  const std::uint32_t sign = (byte & 0x80U) << 8U, rest = byte & 0x7fU;
  if (rest > (is_e5m2 ? 0x7cU : 0x7eU)) return 0x7fff;
  if (is_e5m2 || rest == 0) return sign | rest << 8U;
  // A subnormal one is a normal half.
  const unsigned shift = rest < 8 ? 4 - std::bit_width(rest) : 0;
  return sign | (((rest << shift) + ((8 - shift) << 3U)) << 7U);
}

/// Rounds in the current direction. As on the GPU, every NaN narrower than a double is all ones.
std::uint64_t encode(double value, Type type);

/// For an exponent from -1022 to 1023.
inline double power_of_two(std::int64_t exponent) {
  return std::bit_cast<double>((exponent + 1023) << 52);
}

/// `.ftz`: a subnormal number becomes zero.
template <class Real>
Real flushed(Real value, Type type) {
  const double least = type.size == 8                                  ? 0x1p-1022
                       : type.is_half() && type.kind == Type::floating ? 0x1p-14
                                                                       : 0x1p-126;
  return std::abs(value) < least ? std::copysign(Real{0}, value) : value;
}

/// `.sat`: within 0 to 1, and 0 for a NaN.
template <class Real>
Real saturated(Real value) {
  return value > 0 ? std::min(value, Real{1}) : Real{0};
}

/// Sets the processor's direction of rounding while it lives.
class RoundingScope {
 public:
  explicit RoundingScope(Rounding rounding) : changed_(rounding != Rounding::nearest) {
    constexpr int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    if (changed_) std::fesetround(modes[static_cast<int>(rounding)]);
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;
  ~RoundingScope() {
    if (changed_) std::fesetround(FE_TONEAREST);
  }

 private:
  bool changed_;
};

}  // namespace dim3viz::sim
