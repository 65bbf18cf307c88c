#pragma once

// The CPU's loop over a square of a volume's pixels, in packets of rays. packets.cpp is compiled
// once for each width of vector.

#include <array>

#include "raster/host_resources.h"
#include "raster/volume_shader.h"

namespace dim3viz {

/// The rays of a square read the same voxels, which then stay in the cache. Those of a row do not.
inline constexpr int square_side = 32;

/// Row by row, for the patches from `corner` on.
using SquareOfShades = std::array<Shade, std::size_t{square_side} * square_side>;

/// Only the first `size` patches of each axis are sure to be shaded.
template <int lanes, class Shader>
void shade_square(const Shader& shader, const HostResources& resources, int fine, glm::ivec2 corner,
                  glm::ivec2 size, SquareOfShades& shades);

}  // namespace dim3viz
