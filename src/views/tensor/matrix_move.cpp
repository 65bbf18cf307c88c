// How `ldmatrix` deals rows of shared memory out to registers, and `stmatrix` gathers them.

#include <fmt/format.h>

#include "base/numbers.h"
#include "launch/swizzle.h"
#include "views/parts/arrow.h"
#include "views/parts/legend.h"
#include "views/tensor/table.h"
#include "views/tensor/tensor_view.h"

namespace dim3viz {
namespace {

struct MatrixMove {
  unsigned matrices = 4;
  bool transposed = false, stores = false;
  std::array<std::uint32_t, warp_size> offsets{};  ///< Of the rows, in bytes.
  std::string array = "tile", where;

  glm::uvec2 squares() const { return {matrices == 4 ? 2 : 1, std::min(matrices, 2U)}; }

  /// Of the row whose address this lane gives. The squares are in the order of `mma`'s A.
  static glm::uvec2 row_place(unsigned lane) { return {lane / 16, lane % 16}; }

  /// The lane that has this element of a square.
  unsigned holder(unsigned row, unsigned column) const {
    return transposed ? column * 4 + row / 2 : row * 4 + column / 2;
  }
};

std::optional<MatrixMove> move_of(const TensorCase& shown) {
  MatrixMove move{1U << shown.settings.matrices, shown.settings.transposed};
  if (shown.pass == nullptr) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const glm::uvec2 at = MatrixMove::row_place(lane);
      move.offsets.at(lane) = (at.y * move.squares().x + at.x) * chunk_bytes;
    }
    return move;
  }
  for (const BlockTimeline::Event& event : shown.pass->trace.timeline.events) {
    const auto* access = std::get_if<sim::Access>(&event);
    if (access == nullptr || !access->moves_matrices() || !shown.is_chosen(access->line)) continue;
    const auto array = shown.record->arrays.of_region(access->regions[0]);
    const auto rows = static_cast<unsigned>(std::countr_one(access->lanes));
    if (rows < 8 || !std::has_single_bit(rows) || !array) continue;
    move = {rows / 8, access->route == sim::Access::turned_matrix,
            access->kind == sim::Access::store};
    std::ranges::copy(access->offsets, move.offsets.begin());
    move.array = shown.record->arrays[*array].name;
    move.where = fmt::format("Line {}: ", shown.number_of(access->line));
    return move;
  }
  return std::nullopt;
}

/// Returns the cells of the row that `giver` gives.
Box add_moved_registers(Page& page, const MatrixMove& move, unsigned giver, const Box& room) {
  const glm::uvec2 span = move.transposed ? glm::uvec2(1, 2) : glm::uvec2(2, 1);
  const Table table(page, room, move.squares() * 8U, {44, 38});
  table.name("The lane that holds each pair");
  for (unsigned lane = 0; lane < 8 * move.matrices; lane += span.y) {
    const glm::uvec2 at = MatrixMove::row_place(lane);
    for (unsigned column = 0; column < 8; column += span.x) {
      const unsigned holder = move.holder(lane % 8, column);
      table.fill(table.cell({at.x * 8 + column, at.y}, span),
                 cell_colour(lane / 8, lane / span.y == giver / span.y), {std::to_string(holder)});
    }
  }
  const Box row =
      table.cell(MatrixMove::row_place(giver / span.y * span.y) * glm::uvec2(8, 1), {8, span.y});
  table.outline(row);
  return {{table.box().min.x, row.min.y}, row.max};
}

}  // namespace

void add_matrix_move(Page& page, const TensorCase& shown) {
  const std::optional<MatrixMove> move = move_of(shown);
  if (!move) return shown.add_excuse(page, "runs no ldmatrix or stmatrix");
  const unsigned giver = shown.settings.lane % (8 * move->matrices);
  const unsigned first = move->holder(giver % 8, 0), last = move->holder(giver % 8, 7);
  shown.add_heading(
      page,
      fmt::format(
          "{}{}matrix.x{}{}{}", move->where, move->stores ? "st" : "ld", move->matrices,
          move->transposed ? ".trans" : "",
          page.narrow() ? "" : fmt::format(" moves {} rows of 16 bytes", 8 * move->matrices)),
      fmt::format("Lane {} gives the address of a row. Its 8 numbers {} register {} of lanes {}.",
                  giver, move->stores ? "come from" : "go to", giver / 8,
                  move->transposed ? fmt::format("{}, {}, … {}", first, first + 4, last)
                                   : fmt::format("{} to {}", first, last)));
  Legend legend(page, 32);
  legend.add_title("Register");
  for (unsigned i = 0; i < move->matrices; ++i)
    legend.add_swatch(cell_colour(i), std::to_string(i));
  legend.add_note("Each register is one matrix of 8 × 8 numbers.");

  page.line_up();
  const std::vector<Box> rooms =
      side_by_side({page.remaining().min + glm::vec2(0, 34), page.remaining().max}, {2, 3},
                   page.narrow() ? 30 : 60);
  const Table rows(page, rooms[0], move->squares() * glm::uvec2(1, 8), {230, 38});
  rows.name(fmt::format("Rows in {}", move->array));
  for (unsigned lane = 0; lane < 8 * move->matrices; ++lane) {
    const bool roomy = rows.cell({}).size().x > 175;
    rows.fill(rows.cell(MatrixMove::row_place(lane)), cell_colour(lane / 8, lane == giver),
              {fmt::format(fmt::runtime(roomy ? "lane {}: byte {}" : "{}: {}"), lane,
                           move->offsets.at(lane))});
  }
  const Box given = rows.cell(MatrixMove::row_place(giver));
  rows.outline(given);
  rows.link("lane", [](glm::uvec2 at) { return at.x * 16 + at.y; });
  const Box held = add_moved_registers(page, *move, giver, rooms[1]);
  const glm::vec2 left(rows.box().max.x + 6, given.centre().y), right(held.min.x - 6, left.y);
  add_flow_arrow(page, move->stores ? right : left, move->stores ? left : right, page.style().ink,
                 2.5F, 10);
}

}  // namespace dim3viz
