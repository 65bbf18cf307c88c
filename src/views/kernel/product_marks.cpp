#include "views/kernel/array_marks.h"
#include "views/parts/arrow.h"

namespace dim3viz {
namespace {

/// Neither the threads' colours nor the ramps have anything like it.
constexpr Colour tile_colour = hex(0xe6007e);

/// Each is large enough to be seen.
std::vector<Box> boxes_of(const MatrixProduct::Patch& patch, const PanelPlace& place) {
  constexpr std::size_t most = 256;
  std::vector<Box> boxes;
  for (const auto& [first, count] : std::span(patch).first(std::min(patch.size(), most))) {
    if (const auto box = place.box_of({first, count}))
      boxes.push_back(box->grown(max(glm::vec2(0), (7.0F - box->size()) / 2.0F)));
  }
  return boxes;
}

void add_tile_outlines(Page& page, const std::vector<Box>& boxes, Colour colour, float width) {
  for (const Box& box : boxes)
    page.add(Rect{.box = box, .colour = page.style().background, .radius = 1, .stroke = width + 2});
  for (const Box& box : boxes)
    page.add(Rect{.box = box, .colour = colour, .radius = 1, .stroke = width});
}

/// A copy stays in shared memory until the next. What is read directly is of no interest at the
/// end.
const MatrixProduct::Tile* current_tile(const std::vector<MatrixProduct::Tile>& tiles,
                                        const Instant& instant) {
  const auto next = std::ranges::lower_bound(tiles, instant.done, {}, &MatrixProduct::Tile::moment);
  if (next == tiles.begin()) return nullptr;
  const MatrixProduct::Tile& tile = *std::prev(next);
  return tile.copy || !instant.whole ? &tile : nullptr;
}

/// With the bottom of its array.
std::optional<std::pair<Box, float>> copy_box(const MatrixProduct::Copy& copy,
                                              const ArrayBoard& board,
                                              const std::vector<PanelPlace>& places) {
  for (std::size_t i = 3; i < std::min(places.size(), 3 + board.tiles); ++i) {
    if (board.states[i]->ref.array != copy.array) continue;
    const auto first = places[i].box_of(copy.first), last = places[i].box_of(copy.last);
    if (first && last)
      return std::pair{Box{min(first->min, last->min), max(first->max, last->max)},
                       places[i].sheet_box(0).max.y};
  }
  return std::nullopt;
}

/// Upwards from A, or leftwards from B. It goes round what lies under the copy in the same array.
void add_copy_arrow(Page& page, const Box& tile, const Box& copy, float bottom, bool upwards) {
  std::vector<glm::vec2> way{{tile.min.x, tile.centre().y}, {copy.max.x + 5, copy.centre().y}};
  if (upwards) way = {{tile.centre().x, tile.min.y}, {copy.centre().x, copy.max.y + 5}};
  if (upwards && bottom > copy.max.y + 1) {
    const float side = copy.min.x - 19;
    way = {way[0], {side, bottom + 8}, {side, copy.centre().y}, {copy.min.x - 4, copy.centre().y}};
  }
  for (const auto& [colour, width] :
       {std::pair{page.style().background, 5.5F}, {tile_colour, 3.0F}}) {
    page.add(Path{way, colour, width});
    add_flow_arrow(page, way[way.size() - 2], way.back(), colour, width, 11);
  }
}

}  // namespace

void add_product_marks(Page& page, const ArrayBoard& board, const std::vector<PanelPlace>& places,
                       const Instant& instant, Legend& legend) {
  if (board.product == nullptr || places.size() < 3) return;
  const MatrixProduct& product = *board.product;
  for (std::size_t i = 0; i < product.matrices.size(); ++i)
    add_tile_outlines(page, boxes_of(product.matrices[i].touched, places[i]), page.style().ink,
                      2.5F);
  bool reads = false, copies = false;
  for (std::size_t i = 0; i < product.tiles.size(); ++i) {
    const MatrixProduct::Tile* tile = current_tile(product.tiles[i], instant);
    if (tile == nullptr || (instant.whole && board.tiles == 0)) continue;
    (tile->copy ? copies : reads) = true;
    const std::vector<Box> boxes = boxes_of(tile->patch, places[i]);
    add_tile_outlines(page, boxes, tile_colour, 3.5F);
    const auto copy = tile->copy ? copy_box(*tile->copy, board, places) : std::nullopt;
    if (!copy) continue;
    add_tile_outlines(page, {copy->first}, tile_colour, 3.5F);
    if (!boxes.empty()) add_copy_arrow(page, boxes.front(), copy->first, copy->second, i == 0);
  }
  legend.add_swatch(page.style().ink, "one block's part", true);
  if (copies || reads) legend.add_swatch(tile_colour, copies ? "its tiles" : "just read", true);
}

}  // namespace dim3viz
