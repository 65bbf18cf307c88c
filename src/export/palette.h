#pragma once

#include <span>
#include <vector>
#include "raster/pixel.h"

namespace dim3viz {

struct IndexedPixels {
  std::vector<Pixel> palette;  ///< At most 256 colours.
  std::vector<std::uint8_t> indices;
};

/// Keeps a figure's flat colours as they are, and spends the rest of the palette on its shading.
IndexedPixels reduce_colours(std::span<const Pixel> pixels);

}  // namespace dim3viz
