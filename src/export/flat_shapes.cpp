#include <algorithm>
#include "export/cell_shapes.h"
#include "figure/ruler_walk.h"

namespace dim3viz {
namespace {

/// Viewers smooth each shape's edge apart, which leaves a pale seam between two that only touch.
constexpr float overlap = 0.3F;

Box box_of(const Span& x, const Span& y, const Box& clip) {
  const Box limit = clip.grown(10);
  return {max(glm::dvec2(x.start, y.start), glm::dvec2(limit.min)),
          min(glm::dvec2(x.end, y.end), glm::dvec2(limit.max))};
}

/// Lengthens the last shape instead, if it is of this colour and ends here.
void add_joined(std::vector<Shape>& shapes, const Rect& rect) {
  auto* last = shapes.empty() ? nullptr : std::get_if<Rect>(&shapes.back());
  if (last != nullptr && last->colour == rect.colour && last->stroke == 0 &&
      last->box.min.y == rect.box.min.y && last->box.max.y == rect.box.max.y &&
      last->box.max.x >= rect.box.min.x) {
    last->box.max.x = rect.box.max.x;
  } else {
    shapes.emplace_back(rect);
  }
}

void add_block_shapes(std::vector<Shape>& shapes, const Lattice& lattice, const Box& clip) {
  const auto columns = visible_spans(lattice.rulers[0], block_depth, clip.min.x, clip.max.x);
  for (const Span& y : visible_spans(lattice.rulers[1], block_depth, clip.min.y, clip.max.y)) {
    for (const Span& x : columns) {
      const Box box = box_of(x, y, clip);
      if (shapes.size() > Drawing::most_shapes) return;
      if (lattice.cell(x.address, y.address).in_grid && !box.empty())
        shapes.emplace_back(Rect{.box = box, .colour = lattice.block_colour});
    }
  }
}

}  // namespace

Shapes cell_shapes(const Mosaic& mosaic, const Box& /*clip*/) {
  const glm::vec2 pitch = mosaic.pitch();
  if (mosaic.is_photo)
    return std::vector<Shape>{Bitmap{mosaic.box, mosaic.size, mosaic.cells, pitch.x < 3}};
  const auto row = [&](int y) {
    return std::span(mosaic.cells)
        .subspan(static_cast<std::size_t>(y) * mosaic.size.x, mosaic.size.x);
  };
  const bool joined = mosaic.gap == 0;
  std::vector<Shape> shapes;
  for (glm::ivec2 at{0}, end{0}; at.y < mosaic.size.y; at.y = end.y) {
    for (end.y = at.y + 1;
         joined && end.y < mosaic.size.y && std::ranges::equal(row(at.y), row(end.y));)
      ++end.y;
    for (at.x = 0; at.x < mosaic.size.x; at.x = end.x) {
      const Pixel cell = row(at.y)[at.x];
      for (end.x = at.x + 1; joined && end.x < mosaic.size.x && row(at.y)[end.x] == cell;) ++end.x;
      const Shade colour = unpack(cell);
      Box box = Box{mosaic.box.min + glm::vec2(at) * pitch, mosaic.box.min + glm::vec2(end) * pitch}
                    .grown(-mosaic.gap / 2);
      if (joined && colour.w == 1) box.max += overlap;
      if (colour.w > 0)
        shapes.emplace_back(Rect{.box = box, .colour = colour, .opacity = colour.w});
    }
    if (shapes.size() > Drawing::most_shapes) return std::nullopt;
  }
  return shapes;
}

Shapes cell_shapes(const Lattice& lattice, const Box& clip) {
  const auto in_sight = [&](int side) {
    return std::min(lattice.rulers[side].extent(), clip.size()[side] / lattice.rulers[side].scale) +
           2;
  };
  if (in_sight(0) * in_sight(1) > 20.0 * Drawing::most_shapes) return std::nullopt;

  std::vector<Shape> shapes;
  add_block_shapes(shapes, lattice, clip);
  // A thread's own size leaves a sixteenth clear. As on screen, gaps are a unit at least, or none.
  const auto scale = static_cast<float>(std::min(lattice.rulers[0].scale, lattice.rulers[1].scale));
  const bool parted = scale >= 4;
  const float growth = parted ? std::min(0.0F, scale / 16 - 0.9F) / 2
                              : scale / 32 + std::min(overlap, scale / 4) / 2;
  const float rim = std::clamp(0.03F * scale, std::min(1.25F, scale / 4), 12.0F);
  const auto columns = visible_spans(lattice.rulers[0], thread_depth, clip.min.x, clip.max.x);
  for (const Span& y : visible_spans(lattice.rulers[1], thread_depth, clip.min.y, clip.max.y)) {
    for (const Span& x : columns) {
      const Lattice::Cell cell = lattice.cell(x.address, y.address);
      const Box box = box_of(x, y, clip).grown(growth);
      if (cell.kind == CellKind::absent || box.empty()) continue;
      if (cell.kind == CellKind::thread) {
        add_joined(shapes, {.box = box, .colour = lattice.colouring.of(cell.index)});
      } else {
        shapes.emplace_back(
            Rect{.box = box.grown(-rim / 2), .colour = lattice.unused_colour, .stroke = rim});
      }
    }
    if (shapes.size() > Drawing::most_shapes) return std::nullopt;
  }
  return shapes;
}

}  // namespace dim3viz
