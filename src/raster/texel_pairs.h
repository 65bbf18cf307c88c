#pragma once

// How the CPU loads texels: in pairs along x, for one ray or for a packet.

#include <array>

#include "figure/texel.h"
#include "raster/lanes.h"

namespace dim3viz {

/// The pairs at `offsets` from texel `in_slice` of slice `slice`. In a volume that is `narrow`, one
/// texel wide, a pair has the same texel twice.
template <class T, std::size_t count>
std::array<glm::vec2, count> texel_pairs(const std::byte* texels, std::ptrdiff_t slice_size,
                                         bool narrow, int slice, int in_slice,
                                         const std::array<std::ptrdiff_t, count>& offsets) {
  std::array<glm::vec2, count> pairs;
  for (std::size_t i = 0; i < count; ++i) {
    const std::ptrdiff_t index = slice * slice_size + in_slice + offsets[i];
    pairs[i] = {static_cast<float>(texel_at<T>(texels, index)),
                static_cast<float>(texel_at<T>(texels, index + (narrow ? 0 : 1)))};
  }
  return pairs;
}

#ifdef DIM3VIZ_LANES
template <class T, std::size_t count>
std::array<Vec2<Floats>, count> texel_pairs(const std::byte* texels, std::ptrdiff_t slice_size,
                                            bool narrow, Ints slice, Ints in_slice,
                                            const std::array<std::ptrdiff_t, count>& offsets) {
  using Pair = std::array<T, 2>;
  const auto slices = stored(slice), within = stored(in_slice);
  alignas(Floats) std::array<std::array<Pair, packet_size>, count> loaded;
  const auto load = [&](const auto& pair_at) {
#pragma GCC unroll 2
    for (int lane = 0; lane < packet_size; ++lane) {
      const std::byte* first = texels + (slices[lane] * slice_size + within[lane]) * sizeof(T);
#pragma GCC unroll 16
      for (std::size_t i = 0; i < count; ++i)
        loaded[i][lane] = pair_at(first + offsets[i] * std::ptrdiff_t{sizeof(T)});
    }
  };
  if (narrow) [[unlikely]] {
    load([](const std::byte* at) { return Pair{texel_at<T>(at, 0), texel_at<T>(at, 0)}; });
  } else {
    load([](const std::byte* at) { return texel_at<Pair>(at, 0); });
  }
  std::array<Vec2<Floats>, count> pairs;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (std::is_same_v<T, float>) {
      const auto halves = std::bit_cast<std::array<Floats, 2>>(loaded[i]);
      pairs[i] = unzipped(halves[0], halves[1]);
    } else if constexpr (sizeof(T) == 1) {
      const Ints both = widened(std::bit_cast<Shorts>(loaded[i]));
      pairs[i] = {as_floats(both & 0xff), as_floats(both >> 8)};
    } else {
      const auto both = std::bit_cast<Bits>(loaded[i]);
      const auto number = [](Bits bits) {
        if constexpr (std::is_same_v<T, HalfTexel>) {
          return from_bits((bits & 0x8000U) << 16U | (bits & 0x7fffU) << 13U) * 0x1p112F;
        } else {
          return as_floats(std::bit_cast<Ints>(bits));
        }
      };
      pairs[i] = {number(both & 0xffffU), number(both >> 16U)};
    }
  }
  return pairs;
}
#endif

}  // namespace dim3viz
