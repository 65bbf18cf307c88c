#pragma once

#include "figure/mosaic.h"
#include "raster/tables.h"

namespace dim3viz {

struct MosaicShader {
  Table<std::uint32_t> cells;
  glm::ivec2 size{1};
  // In cells.
  glm::vec2 origin{0};  ///< Where sample (0, 0) starts.
  glm::vec2 step{1};    ///< The size of a sample.
  glm::vec2 inset{0};   ///< Half of the gap.

  template <class Resources>
  HOST_DEVICE Shade shade(glm::ivec2 sample, const Resources& resources) const {
    const glm::vec2 at = origin + (glm::vec2(sample) + 0.5F) * step;
    if (at.x < 0 || at.y < 0) return Shade(0);
    const glm::ivec2 cell(at);
    if (cell.x >= size.x || cell.y >= size.y) return Shade(0);
    const Shade colour = unpack(cells.in(resources.tables)[cell.y * size.x + cell.x]);
    if (inset.x == 0) return paint(colour, colour.w);
    // How much of the sample is in the gap at the nearest edge.
    const glm::vec2 to_edge = abs(at - floor(at + 0.5F));
    const glm::vec2 in_gap =
        clamp((min(to_edge + step / 2.0F, inset) - max(to_edge - step / 2.0F, -inset)) / step, 0.0F,
              1.0F);
    return paint(colour, colour.w * (1 - in_gap.x) * (1 - in_gap.y));
  }
};

inline MosaicShader prepare(const Mosaic& mosaic, const Resolution& resolution, Tables& tables) {
  return {.cells = tables.add(mosaic.cells),
          .size = mosaic.size,
          .origin = -mosaic.box.min / mosaic.pitch(),
          .step = resolution.units_per_sample / mosaic.pitch(),
          .inset = mosaic.gap / 2 / mosaic.pitch()};
}

}  // namespace dim3viz
