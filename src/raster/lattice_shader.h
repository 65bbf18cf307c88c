#pragma once

#include "figure/lattice.h"
#include "raster/tables.h"

namespace dim3viz {

/// A lattice is the product of its two axes. So the exact arithmetic is done once per column and
/// once per row, and a sample only combines the two.
struct LatticeShader {
  /// How much of one column or row of samples lies in each kind of shape.
  struct alignas(16) Line {
    Address address{};
    float block = 0;
    float cell = 0;
    float hollow = 0;  ///< The inside of an unused lane's outline.
    float detail = 0;  ///< Whether blocks are large enough to show their insides.
  };

  Lattice lattice;
  Table<Line> columns;
  Table<Line> rows;
  glm::ivec2 first_sample{0};

  template <class Resources>
  HOST_DEVICE Shade shade(glm::ivec2 sample, const Resources& resources) const {
    const Line x = columns.in(resources.tables)[sample.x - first_sample.x];
    const Line y = rows.in(resources.tables)[sample.y - first_sample.y];
    const float in_block = x.block * y.block;
    if (in_block == 0) return Shade(0);
    const Lattice::Cell cell = lattice.cell(x.address, y.address);
    if (!cell.in_grid) return Shade(0);

    const float in_cell = x.cell * y.cell;
    const float detail = glm::min(x.detail, y.detail);
    Colour colour = lattice.block_colour;
    if (cell.kind == CellKind::unused_lane) {
      colour = mix(colour, lattice.unused_colour, in_cell * (1 - x.hollow * y.hollow));
    }
    const float filled = cell.kind == CellKind::thread ? in_cell : in_cell * (1 - detail);
    if (filled > 0) {
      const Thread thread{cell.index.block, min(cell.index.thread, lattice.colouring.block - 1U)};
      colour = mix(colour, lattice.colouring.of(thread), filled);
    }
    return paint(colour, in_block);
  }
};

/// Whether colours meet inside pixels. Elsewhere, gaps part them, and `Line` covers those exactly.
bool needs_supersampling(const Lattice& lattice, float pixels_per_unit);

LatticeShader prepare(const Lattice& lattice, const Resolution& resolution, Tables& tables);

}  // namespace dim3viz
