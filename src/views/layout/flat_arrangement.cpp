#include "views/layout/flat_arrangement.h"

#include <bit>
#include <cmath>

namespace dim3viz {
namespace {

/// The shape of the room that a figure has for its picture.
constexpr double page_aspect = 2.3;

Fold unfolded(Dim3 size) { return {.size = size, .panel = {size.x, size.y, 1}}; }

/// Wraps `axis` every `length` indices: x into rows, y into columns.
Fold wrapped(Dim3 size, int axis, unsigned length) {
  Fold fold = unfolded(size);
  fold.axis = axis;
  fold.panel[axis] = std::min(length, size[axis]);
  fold.panels[1 - axis] = ceil_div(size[axis], fold.panel[axis]);
  return fold;
}

/// Z-slices of the given size, in as many columns as fill a room of that aspect best.
Fold sliced(Dim3 size, glm::dvec2 slice, double aspect) {
  const double ideal = std::sqrt(aspect * size.z * slice.y / slice.x);
  const auto with_columns = [&](double wanted) {
    const unsigned rows =
        ceil_div(size.z, static_cast<unsigned>(std::clamp<double>(wanted, 1, size.z)));
    return glm::uvec2(ceil_div(size.z, rows), rows);
  };
  const auto room = [&](glm::uvec2 panels) {
    return std::max(panels.x * slice.x / aspect, panels.y * slice.y);
  };
  const glm::uvec2 fewer = with_columns(std::floor(ideal)), more = with_columns(std::ceil(ideal));
  Fold fold = unfolded(size);
  fold.panels = room(fewer) < room(more) ? fewer : more;
  return fold;
}

Fold fold_threads(Dim3 cells, Dim3 grid) {
  if (cells.z > 1) {
    const double aspect = grid.y == 1 && grid.x > 4 ? 1.5 : page_aspect * grid.y / grid.x;
    // Wider than the room itself, since the block's heading goes on top.
    return sliced(cells, glm::dvec2(cells) + 1.0, std::clamp(1.4 * aspect, 0.7, 4.0));
  }
  // A row is then a warp.
  if (cells.y == 1) return wrapped(cells, 0, warp_size);
  return cells.x == 1 ? wrapped(cells, 1, warp_size) : unfolded(cells);
}

/// The power of two nearest to `ideal`.
unsigned even_length(double ideal) {
  return std::bit_floor(
      static_cast<unsigned>(std::clamp(ideal * std::sqrt(2.0), 1.0, 2147483648.0)));
}

Fold fold_blocks(Dim3 grid, glm::dvec2 pitch, bool as_strip) {
  const glm::dvec2 extent = glm::dvec2(grid) * pitch;
  if (grid.z > 1) return sliced(grid, extent, page_aspect);
  const double aspect = extent.x / extent.y;
  if (as_strip && grid.y == 1) {
    return grid.x <= 8
               ? unfolded(grid)
               : wrapped(grid, 0, std::max(8U, even_length(grid.x * std::sqrt(6 / aspect))));
  }
  // A 2D grid keeps its shape unless it would be a sliver, and a short line stays a line.
  if (extent.x > 48 && aspect > (grid.y == 1 ? 4 : 24)) {
    return wrapped(grid, 0, even_length(grid.x * std::sqrt(page_aspect / aspect)));
  }
  if (extent.y > 48 && 1 / aspect > (grid.x == 1 ? 2 : 12)) {
    return wrapped(grid, 1, even_length(grid.y * std::sqrt(aspect / page_aspect)));
  }
  return unfolded(grid);
}

/// The band above a block's threads, which holds its name.
double heading_height(glm::dvec2 content, Dim3 grid) {
  const double usual = std::max(0.45, std::min(0.11 * content.x, 0.9 + 0.25 * content.y));
  // Taller, if that is all it takes for the names to show when the whole grid does.
  const glm::dvec2 scales = glm::dvec2(400 * page_aspect, 400) /
                            (glm::dvec2(grid) * (content * glm::dvec2(1.1, 1.25) + 0.5));
  const double scale = std::min(scales.x, scales.y), needed = 17 / scale;
  return grid.z == 1 && content.x * scale > 45 && needed < 0.3 * content.y ? std::max(usual, needed)
                                                                           : usual;
}

/// To sixteenths of a thread. Sums of these are exact in a double, however large the grid.
double snapped(double length) { return std::ceil(length * 16) / 16; }

}  // namespace

Lattice arrange_flat(const Launch& launch, bool with_unused_lanes, bool as_strip) {
  Lattice lattice;
  lattice.cells = BlockCells(launch, with_unused_lanes);
  const Fold& threads = lattice.threads = fold_threads(lattice.cells.size, launch.grid);
  const auto level = [&](int axis, Depth depth) -> Level& {
    return lattice.rulers[axis].levels[depth];
  };

  // Slices stand apart, with room for a caption above each. Wrapped rows of threads do not.
  const bool slices = lattice.cells.size.z > 1;
  const double slice_gap = slices ? snapped(0.6 + 0.05 * threads.panel.x) : 0;
  const glm::dvec2 between(slice_gap, snapped(slice_gap * 1.15));
  const glm::dvec2 content =
      glm::dvec2(threads.panels) * (glm::dvec2(threads.panel) + between) - glm::dvec2(between.x, 0);
  const double padding = snapped(0.1 + 0.015 * std::sqrt(content.x * content.y));
  const double heading = snapped(heading_height(content, launch.grid));
  const glm::dvec2 block = content + glm::dvec2(2 * padding, heading + padding);
  const double block_gap = snapped(0.15 + 0.035 * std::sqrt(block.x * block.y));

  const Fold& blocks = lattice.blocks = fold_blocks(launch.grid, block + block_gap, as_strip);
  const glm::dvec2 panel = glm::dvec2(blocks.panel) * (block + block_gap) - block_gap;
  const bool captioned =
      blocks.panels != glm::uvec2(1) && (blocks.axis == 2 || blocks.panel[1 - blocks.axis] > 1);
  const double tall = panel.y * blocks.panels.y, wide = panel.x * blocks.panels.x;
  const double panel_gap =
      captioned
          ? snapped(std::max(2 * block_gap, std::min(0.075 * std::max(tall, wide / page_aspect),
                                                     0.3 * std::min(panel.x, panel.y))))
          : block_gap;

  for (int a = 0; a < 2; ++a) {
    const double length = threads.panel[a];
    level(a, thread_depth) = {.count = threads.panel[a], .offset = 1.0 / 32, .size = 15.0 / 16};
    level(a, block_panel_depth) = {threads.panels[a], a == 0 ? padding : heading + between.y,
                                   length, length + between[a]};
    level(a, block_depth) = {blocks.panel[a], 0, block[a], block[a] + block_gap};
    level(a, grid_panel_depth) = {blocks.panels[a], a == 1 && captioned ? panel_gap : 0, panel[a],
                                  panel[a] + panel_gap};
  }
  return lattice;
}

}  // namespace dim3viz
