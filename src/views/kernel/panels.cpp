#include "views/kernel/panels.h"

#include <fmt/format.h>
#include <glm/gtc/packing.hpp>
#include "views/kernel/kernel_captions.h"

namespace dim3viz {
namespace {

void add_header(Page& page, const Panel& panel, const PanelPlace& place) {
  const Style& style = page.style();
  const Font bold{18, Face::bold}, plain{15};
  const glm::vec2 start =
      panel.title_below
          ? glm::vec2(place.inset.x, place.outer.y - (panel.alarm.empty() ? 23.0F : 41.0F))
          : glm::vec2(0);
  const float most = place.outer.x - start.x;
  const std::string title = shortened(panel.title, bold, most);
  const float used = width(title, bold) + 8;
  const glm::vec2 baseline = place.corner + start + glm::vec2(0, 17);
  page.add(Text{title, baseline, bold, style.ink});
  if (most - used > 40)
    page.add(Text{shortened(panel.type, plain, most - used), baseline + glm::vec2(used, 0), plain,
                  style.muted});
  if (!panel.alarm.empty())
    page.add(
        Text{shortened(panel.alarm, plain, most), baseline + glm::vec2(0, 19), plain, style.error});
}

/// Powers of two suit arrays better than round decimals do.
std::uint64_t label_step(float room, float pitch) {
  return std::bit_ceil(static_cast<std::uint64_t>(std::ceil(room / pitch)));
}

void add_axes(Page& page, const PanelPlace& place, std::uint64_t sheet) {
  const Box box = place.sheet_box(sheet), room{place.corner, place.corner + place.outer};
  const Font font{smallest_text};
  const auto add = [&](const std::string& text, glm::vec2 at, glm::vec2 anchor) {
    page.add_if_clear(placed(text, at, anchor, font, page.style().muted), room.grown(6));
  };
  const Size3 first = place.shown.first;
  const bool wraps = rank(place.size) == 1 && place.rows > 1;
  if (rank(place.size) == 3) {
    add(fmt::format("z {}", first.z + sheet * place.slice_step), box.min - glm::vec2(0, 9),
        anchor::left);
  } else {
    const auto name = [&](std::uint64_t column) {
      return wraps ? fmt::format("+{}", column) : std::to_string(first.x + column);
    };
    const std::uint64_t step = label_step(width(name(place.columns - 1), font) + 6, place.pitch.x);
    for (std::uint64_t column = 0; column < place.columns; column += step) {
      const bool roomy = place.pitch.x > 14;
      add(name(column),
          box.min +
              glm::vec2((static_cast<float>(column) + (roomy ? 0.5F : 0)) * place.pitch.x, -9),
          roomy ? anchor::centre : anchor::left);
    }
  }
  if (place.inset.x == 0 || sheet % place.sheets_across != 0) return;
  for (std::uint64_t row = 0; row < place.rows; row += label_step(17, place.pitch.y)) {
    add(std::to_string(wraps ? first.x + row * place.columns : first.y + row),
        box.min + glm::vec2(-6, std::max(5.0F, (static_cast<float>(row) + 0.5F) * place.pitch.y)),
        anchor::right);
  }
}

void add_cells(Page& page, const Panel& panel, const PanelPlace& place, std::uint64_t sheet) {
  const float least = std::min(place.pitch.x, place.pitch.y);
  Mosaic mosaic{.box = place.sheet_box(sheet),
                .size = place.samples(),
                .gap = least >= (panel.is_ruled ? 12.0F : 6.0F) ? std::min(2.0F, least / 10) : 0};
  for (int y = 0; y < mosaic.size.y; ++y) {
    for (int x = 0; x < mosaic.size.x; ++x) {
      const auto index = place.sample_at(sheet, {x, y});
      const auto colour = index ? panel.colour(*index) : std::nullopt;
      mosaic.cells.push_back(colour ? glm::packUnorm4x8({*colour, 1}) : 0);
    }
  }
  page.add(std::move(mosaic));
}

/// Every value in one size of type. A few that are too long become dots; if many are, all are left
/// out.
void add_labels(Page& page, const Panel& panel, const PanelPlace& place) {
  if (place.pitch.y < least_numbered_cell || place.pitch.x < 12 || !panel.label) return;
  std::vector<std::pair<std::uint64_t, double>> numbers;
  const std::uint64_t cells = place.columns * place.rows;
  for (std::uint64_t cell = 0; cell < cells * place.sheets; ++cell) {
    const auto index =
        place.index_at(cell / cells, cell % place.columns, cell % cells / place.columns);
    if (const auto number = index ? panel.label(*index) : std::nullopt)
      numbers.emplace_back(*index, *number);
  }
  const auto text_of = [&](double number, Font font) {
    const float margin = font.size > smallest_text ? 0.22F * place.pitch.x : 0;
    return number_text(number, font, place.pitch.x - std::max(4.0F, margin));
  };
  const auto misfits = [&](Font font) {
    return std::ranges::count_if(
        numbers, [&](const auto& each) { return text_of(each.second, font).empty(); });
  };
  Font font{
      std::clamp(std::floor(0.62F * std::min(place.pitch.x, place.pitch.y)), smallest_text, 22.0F)};
  while (font.size > smallest_text && misfits(font) > 0)
    font.size = std::max(font.size - 2, smallest_text);
  if (4 * misfits(font) > std::ssize(numbers)) return;
  for (const auto& [index, number] : numbers) {
    const std::string text = text_of(number, font);
    page.add(placed(text.empty() ? "…" : text, *place.centre_of(index), anchor::centre, font,
                    ink_on(*panel.colour(index))));
  }
}

}  // namespace

void add_panel(Page& page, const Panel& panel, const PanelPlace& place) {
  add_header(page, panel, place);
  for (std::uint64_t sheet = 0; sheet < place.sheets; ++sheet) {
    add_cells(page, panel, place, sheet);
    if (panel.has_axes) add_axes(page, place, sheet);
    const Box box = place.sheet_box(sheet);
    page.add_link({box, [=, target = panel.target](glm::vec2 point) -> std::optional<Link::Target> {
                     const glm::dvec2 at = glm::dvec2(point - box.min) / glm::dvec2(place.pitch);
                     const auto index = place.index_at(sheet, static_cast<std::uint64_t>(at.x),
                                                       static_cast<std::uint64_t>(at.y));
                     if (!index) return std::nullopt;
                     Link::Target found = target(*index);
                     found.place =
                         (glm::dvec3(place.position_of(*index)) + 0.5) / glm::dvec3(place.size);
                     return found;
                   }});
  }
  add_labels(page, panel, place);
}

}  // namespace dim3viz
