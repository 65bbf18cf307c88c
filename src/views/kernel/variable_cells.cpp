#include "views/kernel/variable_cells.h"

#include <fmt/format.h>
#include "launch/notation.h"
#include "views/kernel/kernel_captions.h"
#include "views/kernel/variables_now.h"

namespace dim3viz {
namespace {

constexpr glm::vec2 cell_margin{44, 20};

/// Consecutive threads in rows.
struct CellSheet {
  unsigned first = 0, count = 0, columns = 1;
  bool by_axes = false;  ///< Rows and columns are those of the block.
  glm::vec2 corner{0}, pitch{0};
  float text_size = 0;

  unsigned rows() const { return ceil_div(count, columns); }

  Box box_of(unsigned index) const {
    const glm::vec2 start =
        corner + pitch * glm::vec2(glm::uvec2(index % columns, index / columns));
    return {start, start + pitch};
  }

  Box box() const { return {corner, corner + pitch * glm::vec2(columns, rows())}; }

  CellSheet fitted_to(const Box& area, std::size_t letters) const {
    CellSheet sheet = *this;
    const float across = 0.6F * static_cast<float>(letters) + 0.6F;
    const glm::vec2 most = max(area.size() - cell_margin - 3.0F, 1.0F) / glm::vec2(columns, rows());
    sheet.corner = area.min + cell_margin;
    sheet.text_size = std::floor(std::min({most.x / across, most.y / 1.35F, 28.0F}));
    sheet.pitch.x = std::min(most.x, 28 * std::max(across + 1, 3.2F));
    sheet.pitch.y = std::min({most.y, 90.0F, std::max(sheet.pitch.x, 1.35F * sheet.text_size)});
    return sheet;
  }
};

/// With the number of columns that allows the largest type.
CellSheet best_sheet(unsigned first, unsigned count, const Box& area, std::size_t letters) {
  CellSheet best;
  for (unsigned columns = warp_size; columns > 0; columns /= 2) {
    const CellSheet sheet =
        CellSheet{first, count, std::min(columns, count)}.fitted_to(area, letters);
    if (best.count == 0 || sheet.text_size > best.text_size) best = sheet;
  }
  return best;
}

void add_rulers(Page& page, const CellSheet& sheet, Dim3 block) {
  if (sheet.columns == 0) return;
  const auto label = [&](const std::string& text, glm::vec2 at, glm::vec2 anchor) {
    page.add(placed(text, at, anchor, {smallest_text}, page.style().muted));
  };
  const auto every = [](float least, float pitch) {
    return std::bit_ceil(
        static_cast<unsigned>(std::clamp(std::ceil(least / pitch), 1.0F, 1024.0F)));
  };
  const bool is_added = !sheet.by_axes && (sheet.rows() > 1 || sheet.first > 0);
  for (unsigned column = 0; column < sheet.columns; column += every(36, sheet.pitch.x)) {
    label(fmt::format("{}{}", is_added ? "+" : "", column),
          {sheet.box_of(column).centre().x, sheet.corner.y - 10}, anchor::centre);
  }
  for (unsigned row = 0; row < sheet.rows(); row += every(15, sheet.pitch.y)) {
    const glm::vec2 at(sheet.corner.x - 7, sheet.box_of(row * sheet.columns).centre().y);
    if (sheet.by_axes) {
      label(block.z > 1 ? fmt::format("{},{}", row % block.y, row / block.y) : std::to_string(row),
            at, anchor::right);
    } else if (is_added) {
      label(std::to_string(sheet.first + row * sheet.columns), at, anchor::right);
    }
  }
  if (sheet.by_axes)
    label(block.z > 1 ? "y,z \\ x" : "y \\ x", sheet.corner - glm::vec2(7, 10), anchor::right);
}

void add_cell(Page& page, const ThreadCell& cell, const Box& place, float text_size) {
  const Style& style = page.style();
  const Box box = place.grown(-std::min(1.5F, 0.06F * std::min(place.size().x, place.size().y)));
  const Colour plain = cell.has_value ? mix(style.background, style.accent, 0.22F) : style.surface;
  const Colour fill = cell.colour.value_or(plain);
  page.add(Rect{.box = box, .colour = fill});
  if (cell.is_fresh) {
    const float thickness = std::clamp(0.1F * box.size().y, 2.0F, 6.0F);
    page.add(Rect{.box = {{box.min.x, box.max.y - thickness}, box.max}, .colour = fresh_colour});
  }
  if (!cell.has_value || text_size < smallest_text) return;
  const Font font{text_size, Face::mono};
  const float most = box.size().x - 3;
  std::string text = cell.text;
  if (width(text, font) > most)
    text = cell.number ? number_text(*cell.number, font, most) : shortened(text, font, most);
  if (!text.empty()) page.add(placed(text, box.centre(), anchor::centre, font, ink_on(fill)));
}

void add_sheet(Page& page, const std::shared_ptr<const ThreadCells>& cells,
               const CellSheet& sheet) {
  add_rulers(page, sheet, cells->launch.block);
  for (unsigned i = 0; i < sheet.count; ++i)
    add_cell(page, cells->all[sheet.first + i], sheet.box_of(i), sheet.text_size);
  if (cells->selected && *cells->selected - sheet.first < sheet.count) {
    const Box box = sheet.box_of(*cells->selected - sheet.first);
    page.add_highlight(box, std::min(3.0F, box.size().y / 5), box.grown(8));
  }
  page.add_link({sheet.box(), [=](glm::vec2 point) -> std::optional<Link::Target> {
                   const glm::uvec2 at(max((point - sheet.corner) / sheet.pitch, 0.0F));
                   const unsigned index = at.y * sheet.columns + std::min(at.x, sheet.columns - 1);
                   if (index >= sheet.count) return std::nullopt;
                   const ThreadCell& cell = cells->all[sheet.first + index];
                   const Thread thread =
                       thread_at(cells->block, sheet.first + index, cells->launch.block);
                   return Link::Target{fmt::format("{} {} {} in {}.\nClick to select that thread.",
                                                   cells->name, cell.has_value ? "=" : "is",
                                                   cell.text, describe(thread, cells->launch)),
                                       {{"select", print_thread(thread)}}};
                 }});
  page.locate_thread = [=, others = page.locate_thread](const Thread& thread) {
    const unsigned index = id_in_block(cells->launch, thread) - sheet.first;
    return thread.block == cells->block && contains(cells->launch, thread) && index < sheet.count
               ? std::optional(sheet.box_of(index).centre())
               : others(thread);
  };
}

}  // namespace

void add_thread_cells(Page& page, const ThreadCells& cells) {
  const auto shared = std::make_shared<const ThreadCells>(cells);
  const Dim3 block = cells.launch.block;
  const unsigned threads = cells.launch.threads_per_block();
  const bool by_axes = rank(block) > 1;
  const CellSheet plain{0, threads, by_axes ? block.x : std::min(threads, warp_size), by_axes};
  Box area = page.remaining();
  page.locate_thread = [](const Thread&) { return std::nullopt; };
  if (area.size().y < 2 * cell_margin.y) return;
  const CellSheet whole =
      by_axes ? plain.fitted_to(area, cells.letters) : best_sheet(0, threads, area, cells.letters);
  if (whole.text_size >= smallest_text || area.size().y < 200)
    return add_sheet(page, shared, whole);

  CellSheet overview =
      plain.fitted_to({area.min, {area.max.x, area.min.y + 0.5F * area.size().y}}, cells.letters);
  overview.text_size = 0;
  overview.pitch.x = std::min(overview.pitch.x, std::max(3 * overview.pitch.y, 12.0F));
  add_sheet(page, shared, overview);
  const unsigned warp = cells.selected.value_or(0) / warp_size, first = warp * warp_size,
                 count = std::min(warp_size, threads - first);
  area.min.y = overview.box().max.y + 36;
  const std::string title =
      fmt::format("Warp {}: threads {} to {} of the block", warp, first, first + count - 1);
  page.add(placed(shortened(title, {16, Face::bold}, area.size().x), area.min - glm::vec2(0, 14),
                  anchor::left, {16, Face::bold}, page.style().ink));
  add_sheet(page, shared, best_sheet(first, count, area, cells.letters));
}

}  // namespace dim3viz
