#pragma once

// The texture unit's arithmetic. Beyond the 8 fractional bits that CUDA documents, the details are
// those that reproduce an H100's results.

#include <cstdint>

#include "sim/image.h"

namespace dim3viz::sim {

/// One of the texels that a fetch blends.
struct Tap {
  static constexpr std::uint64_t on_border = ~std::uint64_t{0};

  std::uint64_t offset;  ///< In the image's region.
  unsigned weight;       ///< In 256ths.
};

/// The corners of a cube, x first. Point sampling gives the first all the weight.
using Taps = std::array<Tap, 8>;

/// Where a fetch samples. Axes beyond its `dimensions` are 0.
struct Spot {
  std::array<float, 3> place{};
  unsigned dimensions = 1, layer = 0;
  unsigned weight = 256;  ///< Of all its taps together.
};

/// The spot on one of a cube's faces that lies in this direction from its centre.
Spot on_cube(const std::array<float, 3>& direction, unsigned cube);

/// Only taps with a weight have an offset, unless `all` four of a plane are wanted.
void find_taps(const Image& image, const Spot& spot, bool all, Taps& taps);

/// The bits that a channel has in a texel on the border.
std::uint32_t border_bits(const Image& image, unsigned channel);

/// One channel's 32 bits, from the bits that it has in one texel, or in each tap.
std::uint32_t unfiltered(const Image& image, std::uint32_t bits);
std::uint32_t blend(const Image& image, const Taps& taps, const std::array<std::uint32_t, 8>& bits);

/// The level of a mipmap that a fetch reads, in 256ths.
unsigned level_for(const Image& image, float wanted);

}  // namespace dim3viz::sim
