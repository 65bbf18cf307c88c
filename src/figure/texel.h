#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace dim3viz {

/// The formats that a GPU can filter.
enum class Texel : std::uint8_t { unorm8, unorm16, half, single };

/// The bits of a finite IEEE half.
struct HalfTexel {
  std::uint16_t bits = 0;

  explicit operator float() const {
    const std::uint32_t wide = bits;
    return std::bit_cast<float>((wide & 0x8000U) << 16U | (wide & 0x7fffU) << 13U) * 0x1p112F;
  }
};

/// Calls `function` with a zero of the C++ type that `texel` names.
template <class Function>
auto with_texel(Texel texel, const Function& function) {
  if (texel == Texel::unorm8) return function(std::uint8_t{});
  if (texel == Texel::unorm16) return function(std::uint16_t{});
  if (texel == Texel::half) return function(HalfTexel{});
  return function(float{});
}

inline std::size_t size_of(Texel texel) {
  return with_texel(texel, [](auto zero) { return sizeof zero; });
}

template <class T>
T texel_at(const std::byte* texels, std::size_t index) {
  T texel;
  std::memcpy(&texel, texels + index * sizeof texel, sizeof texel);
  return texel;
}

}  // namespace dim3viz
