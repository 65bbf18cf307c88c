// A tile beside the shared memory that holds it, both coloured by bank.

#include <fmt/format.h>

#include "launch/swizzle.h"
#include "views/parts/captions.h"
#include "views/parts/legend.h"
#include "views/tensor/shared_tile.h"
#include "views/tensor/table.h"

namespace dim3viz {
namespace {

constexpr std::array layout_names{"Row by row",    "Padded",        "XOR",
                                  "TMA, 32 bytes", "TMA, 64 bytes", "TMA, 128 bytes"};

std::string conflict_words(unsigned ways) {
  return ways > 1 ? fmt::format("{}-way bank conflict", ways) : "no conflict";
}

std::string rule_of(const TensorSettings& settings) {
  const unsigned bytes = row_bytes_of(settings);
  if (settings.layout == TileLayout::plain) return fmt::format("Rows lie {} bytes apart.", bytes);
  if (settings.layout == TileLayout::padded)
    return fmt::format("Rows lie {} + 16 bytes apart.", bytes);
  if (settings.layout == TileLayout::xored)
    return fmt::format("A piece goes to column ^ (row % {}).", std::min(bytes / chunk_bytes, 8U));
  const unsigned span =
      32U << (static_cast<int>(settings.layout) - static_cast<int>(TileLayout::tma32));
  return fmt::format("A piece's place in its 128-byte line is XORed with line % {}.{}",
                     span / chunk_bytes,
                     bytes > span ? fmt::format(" It takes {} boxes.", bytes / span) : "");
}

void add_swizzle_heading(Page& page, const TensorCase& shown, const SharedTile& tile) {
  if (tile.request == nullptr) {
    shown.add_heading(
        page,
        fmt::format("{}: {}", layout_names.at(static_cast<std::size_t>(shown.settings.layout)),
                    conflict_words(tile.ways())),
        rule_of(shown.settings) + " ldmatrix reads the 8 outlined pieces at once.");
    return;
  }
  const sim::Access& access = *tile.request;
  const auto array = shown.record->arrays.of_region(access.regions[sim::first_of(access.lanes)]);
  const std::string name = array ? shown.record->arrays[*array].name + "[]" : "shared memory";
  shown.add_heading(
      page,
      fmt::format("Line {}: {}", shown.number_of(access.line),
                  tile.ways() == 0 ? "the layout of " + name : conflict_words(tile.ways())),
      tile.ways() == 0
          ? "TMA and wgmma reach shared memory themselves, so no lanes queue at its banks."
          : fmt::format("Warp {} {} the outlined pieces of {} at once. {} does no worse.",
                        access.warp, access.kind == sim::Access::load ? "reads" : "writes", name,
                        shown.settings.line == 0 ? "The block" : "This line"),
      tile.source.empty() ? "It holds no plain copy of a matrix, so there is no tile to show."
                          : "");
}

Colour bank_colour(const SharedTile& tile, const SharedTile::Piece& piece) {
  return cell_colour(piece.address / chunk_bytes, piece.asked || tile.ways() == 0);
}

void add_logical_tile(Page& page, const SharedTile& tile, const Box& room) {
  glm::uvec2 size(1);
  for (const SharedTile::Piece& piece : tile.pieces)
    size = max(size, piece.place.value_or(glm::uvec2(0)) + 1U);
  const Table table(page, room, size, {72, 56});
  table.name(tile.source.empty() ? "The tile, with each piece's bank"
                                 : fmt::format("The tile of {}, with its banks", tile.source),
             36);
  const bool roomy = table.cell({}).size().x > 20;
  for (const SharedTile::Piece& piece : tile.pieces) {
    if (!piece.place) continue;
    table.fill(table.cell(*piece.place), bank_colour(tile, piece),
               {roomy ? std::to_string(piece.address / bank_bytes % bank_count) : ""});
  }
  for (const SharedTile::Piece& piece : tile.pieces) {
    if (piece.place && piece.asked) table.outline(table.cell(*piece.place));
  }
  for (unsigned x = 0; x < size.x; x += roomy ? 1 : 4) table.label_column(x, std::to_string(x));
  for (unsigned y = 0; y < size.y; ++y) table.label_row(y, std::to_string(y));
  if (tile.request == nullptr) table.link("chunk", [](glm::uvec2 at) { return at.x; });
}

void add_shared_lines(Page& page, const SharedTile& tile, const Box& room) {
  std::map<std::uint64_t, unsigned> rows;
  for (const SharedTile::Piece& piece : tile.pieces) rows[piece.address / line_bytes];
  unsigned count = 0;
  for (auto& [line, row] : rows) row = count++;
  const unsigned columns = line_bytes / tile.unit;
  const Table table(page, room, {columns, count}, {72, 56});
  table.name("Shared memory, by bank and byte", 36);
  page.add(Rect{.box = table.box(), .colour = page.style().surface});
  const auto cell = [&](const SharedTile::Piece& piece) {
    return table.cell({piece.address % line_bytes / tile.unit, rows[piece.address / line_bytes]});
  };
  const bool roomy = table.cell({}).size().x > 26;
  for (const SharedTile::Piece& piece : tile.pieces) {
    table.fill(cell(piece), bank_colour(tile, piece),
               {piece.place && roomy ? fmt::format("{},{}", piece.place->y, piece.place->x) : ""});
  }
  for (const SharedTile::Piece& piece : tile.pieces) {
    if (piece.asked) table.outline(cell(piece));
  }
  for (unsigned x = 0; x < columns; x += columns / 8)
    table.label_column(x, std::to_string(x * tile.unit / bank_bytes));
  for (const auto& [line, row] : rows)
    table.label_row(row, std::to_string((line - rows.begin()->first) * line_bytes));
}

}  // namespace

void add_swizzle(Page& page, const TensorCase& shown) {
  const std::optional<SharedTile> tile = shared_tile_of(shown);
  if (!tile) return shown.add_excuse(page, "does not use shared memory");
  add_swizzle_heading(page, shown, *tile);
  if (shown.pass == nullptr && !page.narrow() && !page.bare) {
    std::vector<Statistic> others;
    for (std::size_t i = 0; i < layout_names.size(); ++i) {
      const unsigned ways = tile_with(static_cast<TileLayout>(i), shown.settings).ways();
      others.push_back(
          {ways > 1 ? fmt::format("{}-way", ways) : "No conflict", layout_names.at(i)});
    }
    add_statistics(page, others);
  }
  Legend legend(page, 32);
  legend.add_note(fmt::format("A cell is {} bytes, and a colour is four banks.", tile->unit));
  legend.add_note("Shared memory's cells give the tile's row and column.");

  page.line_up();
  const Box area{page.remaining().min + glm::vec2(30, 56), page.remaining().max};
  if (tile->request != nullptr && tile->source.empty())
    return add_shared_lines(page, *tile, {area.min + glm::vec2(20, 0), area.max});
  const std::vector<Box> rooms = side_by_side(area, {1, 1}, page.narrow() ? 44 : 70);
  add_logical_tile(page, *tile, rooms[0]);
  add_shared_lines(page, *tile, rooms[1]);
}

}  // namespace dim3viz
