#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "ptx/type.h"

namespace dim3viz::sim {

/// A texture or surface object. Its texels are some of a region's bytes.
struct Image {
  /// In the order of `cudaTextureAddressMode`.
  enum Edge : std::uint8_t { wrap, clamp, mirror, border };

  unsigned region = 0;
  std::uint64_t offset = 0;   ///< Of its first texel in that.
  std::uint64_t padding = 0;  ///< Bytes after each row.

  /// Layers lie along the last axis, and so do the six faces of each cube.
  std::array<unsigned, 3> size{1, 1, 1};
  bool layered = false;  ///< It has layers or faces.
  ptx::Type type;        ///< Of a channel.
  unsigned channels = 1;

  std::array<Edge, 3> edges{clamp, clamp, clamp};
  std::array<std::uint32_t, 4> border_colour{};  ///< The bits of the floats that the host gave.
  bool linear = false;                           ///< It interpolates.
  bool normalised = false;                       ///< Coordinates run from 0 to 1.
  bool scaled = false;  ///< Integers are read as floats from 0, or -1, to 1.

  /// Each level of a mipmap is half the size of the one before, which it follows in memory.
  unsigned levels = 1;
  bool blends_levels = false;
  float level_bias = 0, least_level = 0, greatest_level = 0;

  unsigned texel_bytes() const { return type.size * channels; }
  std::uint64_t pitch() const { return std::uint64_t{size[0]} * texel_bytes() + padding; }
  std::uint64_t level_bytes() const { return pitch() * size[1] * size[2]; }

  /// One level as an image of its own.
  Image level(unsigned index) const {
    Image result = *this;
    result.levels = 1;
    for (; index > 0; --index) {
      result.offset += result.level_bytes();
      for (unsigned axis = 0; axis < (layered ? 2 : 3); ++axis)
        result.size[axis] = std::max(result.size[axis] / 2, 1U);
    }
    return result;
  }

  bool operator==(const Image&) const = default;
};

}  // namespace dim3viz::sim
