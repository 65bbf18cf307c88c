#include "views/layout/flat_labels.h"

#include <fmt/format.h>

#include "figure/ruler_walk.h"
#include "launch/notation.h"
#include "views/parts/thread_labels.h"

namespace dim3viz {
namespace {

struct Place {
  Lattice::Cell cell;
  Span x, y;
};

float on_page(const Lattice& lattice, int side, double length) {
  return static_cast<float>(length * lattice.rulers[side].scale);
}

const Level& level(const Lattice& lattice, int side, Depth depth) {
  return lattice.rulers[side].levels[depth];
}

std::vector<Place> visible_places(const Lattice& lattice, Depth depth, const Box& area) {
  const auto columns = visible_spans(lattice.rulers[0], depth, area.min.x, area.max.x);
  std::vector<Place> places;
  for (const Span& y : visible_spans(lattice.rulers[1], depth, area.min.y, area.max.y)) {
    for (const Span& x : columns) {
      if (const auto cell = lattice.cell(x.address, y.address); cell.in_grid)
        places.push_back({cell, x, y});
    }
  }
  return places;
}

/// Writes a heading for each panel or block in a band `height` tall, which starts `shift` below its
/// top. `wordings` gives them longest first, and all use the first that suits every one.
template <class Wordings>
void add_headings(Page& page, const Lattice& lattice, Depth depth, const Box& area, float shift,
                  float height, Font font, Colour colour, const Wordings& wordings) {
  const float indent =
      depth == block_depth ? on_page(lattice, 0, level(lattice, 0, block_panel_depth).offset) : 0;
  const float room = on_page(lattice, 0, level(lattice, 0, depth).size) - 2 * indent;
  font.size = std::floor(
      std::min(font.size, std::max(0.6F * height, std::min(smallest_text, 0.88F * height))));
  if (font.size < smallest_text || room < 10) return;

  const auto places = visible_places(lattice, depth, area);
  std::size_t choice = 0;
  for (const Place& place : places) {
    const auto options = wordings(place.cell.index);
    while (choice < options.size() && width(options[choice], font) > room) ++choice;
  }
  for (const Place& place : places) {
    const auto options = wordings(place.cell.index);
    if (choice >= options.size()) continue;
    // It slides along, to stay in sight while any of its block is.
    const double left = std::min(std::max(place.x.start + indent, area.min.x + 4.0),
                                 place.x.end - indent - width(options[choice], font));
    const Text text = placed(
        options[choice], {left, place.y.start + shift + std::max(height / 2, height - font.size)},
        anchor::left, font, colour);
    if (area.contains(text.box())) page.add(text);
  }
}

void add_panel_headings(Page& page, const Launch& launch, const Lattice& lattice, const Box& area) {
  const int axis = lattice.blocks.axis;
  const float above = on_page(lattice, 1, level(lattice, 1, grid_panel_depth).offset);
  add_headings(page, lattice, grid_panel_depth, area, -above, above, {18, Face::bold},
               page.style().ink, [&](const Thread& t) {
                 const std::string text = fmt::format("{} {} {}", axis_name(axis),
                                                      axis == 2 ? "=" : "from", t.block[axis]);
                 return std::vector{"blockIdx." + text, text};
               });

  const Level& slices = level(lattice, 1, block_panel_depth);
  const float between = on_page(lattice, 1, slices.pitch - slices.size);
  add_headings(page, lattice, block_panel_depth, area, -between, between, {16}, page.style().muted,
               [&](const Thread& t) {
                 if (t.thread.z >= launch.block.z) return std::vector<std::string>{};
                 const std::string text = fmt::format("z = {}", t.thread.z);
                 return std::vector{"threadIdx." + text, text};
               });
}

void add_block_headings(Page& page, const Launch& launch, const Lattice& lattice, const Box& area) {
  const Level& slices = level(lattice, 1, block_panel_depth);
  const float height = on_page(lattice, 1, slices.offset - (slices.pitch - slices.size));
  add_headings(page, lattice, block_depth, area, 0, height, {22, Face::bold}, page.style().ink,
               [&](const Thread& t) {
                 const std::string index = tuple(t.block, launch.dimensions());
                 return std::vector{"block " + index, index};
               });
}

}  // namespace

void add_block_names(Page& page, const Launch& launch, const Lattice& lattice, const Box& area) {
  add_panel_headings(page, launch, lattice, area);
  const std::size_t before = page.figure().items.size();
  add_block_headings(page, launch, lattice, area);
  const glm::vec2 size(on_page(lattice, 0, level(lattice, 0, block_depth).size),
                       on_page(lattice, 1, level(lattice, 1, block_depth).size));
  constexpr Font font{15, Face::bold};
  const float longest = width(tuple(launch.grid - 1U, launch.dimensions()), font);
  if (page.figure().items.size() > before || size.y < 17 || size.x < longest + 10) return;
  for (const Place& place : visible_places(lattice, block_depth, area)) {
    const Text text =
        placed(tuple(place.cell.index.block, launch.dimensions()),
               {place.x.middle(), place.y.middle()}, anchor::centre, font, page.style().ink);
    if (!area.contains(text.box())) continue;
    page.add(Rect{.box = text.box().grown(4),
                  .colour = page.style().background,
                  .radius = 5,
                  .opacity = 0.92F});
    page.add(text);
  }
}

std::string add_flat_labels(Page& page, const Subject& subject, const Lattice& lattice,
                            const Box& area) {
  add_panel_headings(page, subject.launch, lattice, area);
  add_block_headings(page, subject.launch, lattice, area);

  const float side = on_page(lattice, 0, level(lattice, 0, thread_depth).size);
  if (side < smallest_text) return "";
  const auto places = visible_places(lattice, thread_depth, area);
  Thread furthest;
  for (const Place& place : places) furthest.block = max(furthest.block, place.cell.index.block);
  const ThreadLabels labels(subject.scene.labels, subject.launch, furthest, side);
  for (const Place& place : places) {
    if (!labels.fit() || place.cell.kind != CellKind::thread) continue;
    const Thread& thread = place.cell.index;
    for (Text& text :
         labels.texts(thread, {place.x.middle(), place.y.middle()}, lattice.colouring.of(thread))) {
      if (area.contains(text.box())) page.add(std::move(text));
    }
  }
  return labels.note();
}

}  // namespace dim3viz
