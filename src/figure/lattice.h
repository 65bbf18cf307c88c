#pragma once

// A launch laid out flat. Nothing is listed: a point's cell, a cell's box and its colour are all
// arithmetic, so the largest launch costs what the smallest does.

#include <array>
#include <optional>

#include "figure/block_cells.h"
#include "figure/colouring.h"
#include "figure/geometry.h"

namespace dim3viz {

/// A 3D range of indices cut along one axis into flat panels, which are set out in rows. Cutting
/// along z gives slices side by side; cutting along x wraps a long line like text.
struct Fold {
  Dim3 size{1};
  Dim3 panel{1};  ///< z is 1.
  int axis = 2;
  glm::uvec2 panels{1};  ///< Columns and rows.

  struct Place {
    glm::uvec2 panel{0};
    glm::uvec2 cell{0};
  };

  /// May lie outside `size`, where the last panel or the last row of panels is not full.
  HOST_DEVICE Dim3 index_at(const Place& place) const {
    const unsigned number = place.panel.y * panels.x + place.panel.x;
    return Dim3(place.cell, 0) + Dim3(axis == 0, axis == 1, axis == 2) * panel * number;
  }

  Place place_of(Dim3 index) const {
    const unsigned number = index[axis] / panel[axis];
    index[axis] %= panel[axis];
    return {.panel = {number % panels.x, number / panels.x}, .cell = {index.x, index.y}};
  }
};

/// Equal children in a row inside their parent, measured in threads.
struct Level {
  unsigned count = 1;
  double offset = 0;  ///< From the parent's start to the first child's.
  double size = 1;
  double pitch = 1;

  double start(unsigned child) const { return offset + child * pitch; }
  double end() const { return start(count - 1) + size; }
  unsigned nearest(double position) const;
};

/// The nesting along either axis of the page, outermost first.
enum Depth : std::uint8_t { grid_panel_depth, block_depth, block_panel_depth, thread_depth };

/// A child's number at each depth.
using Address = std::array<unsigned, 4>;

/// One axis of the page.
struct Ruler {
  std::array<Level, 4> levels;
  double target = 0;  ///< The position shown at `centre`.
  double centre = 0;
  double scale = 1;  ///< Figure units per thread.

  double extent() const { return levels[grid_panel_depth].end(); }
  double to_position(double point) const { return target + (point - centre) / scale; }
  double to_point(double position) const { return centre + (position - target) * scale; }
  double start(const Address& address, Depth depth) const;
  Address nearest(double position) const;
};

struct Lattice {
  Fold blocks;
  Fold threads;  ///< Over `cells.size`.
  BlockCells cells;
  std::array<Ruler, 2> rulers;
  Colouring colouring;
  Colour block_colour{0};
  Colour unused_colour{0};

  struct Cell {
    Thread index;
    CellKind kind = CellKind::absent;
    bool in_grid = false;
  };

  HOST_DEVICE Cell cell(const Address& x, const Address& y) const {
    Cell found;
    found.index.block = blocks.index_at(
        {{x[grid_panel_depth], y[grid_panel_depth]}, {x[block_depth], y[block_depth]}});
    found.index.thread = threads.index_at(
        {{x[block_panel_depth], y[block_panel_depth]}, {x[thread_depth], y[thread_depth]}});
    found.in_grid = all(lessThan(found.index.block, blocks.size));
    if (found.in_grid && all(lessThan(found.index.thread, threads.size))) {
      found.kind = cells.kind(found.index.thread);
    }
    return found;
  }

  /// The cell at a point of the figure. Gaps belong to the nearest cell.
  Cell cell_at(glm::vec2 point) const;

  /// Where a thread, or what holds it at `depth`, lies; in threads.
  Bounds bounds(const Thread& thread, Depth depth) const;

  /// The same on the page, cut off some way outside `area` so that it fits a float.
  Box box(const Thread& thread, Depth depth, const Box& area) const;
};

}  // namespace dim3viz
