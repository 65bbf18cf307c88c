#include "views/mapping/address_strip.h"

#include <fmt/format.h>
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

std::string address_formula(Size3 size, const std::optional<Size3>& element) {
  constexpr std::array forms{"x", "y * width + x", "(z * height + y) * width + x"};
  const std::string form = forms.at(static_cast<std::size_t>(rank(size) - 1));
  if (!element) return "Row-major address = " + form;
  const Size3 e = *element;
  std::string filled;
  if (rank(size) == 2) filled = fmt::format(" = {} * {} + {}", e.y, size.x, e.x);
  if (rank(size) == 3)
    filled = fmt::format(" = ({} * {} + {}) * {} + {}", e.z, size.y, e.y, size.x, e.x);
  return fmt::format("Address = {}{} = {}", form, filled, row_major(e, size));
}

}  // namespace

void add_address_strip(Page& page, const Box& box, const Territory& territory,
                       const std::optional<Size3>& element) {
  const Style& style = page.style();
  const Size3 size = territory.size();
  const auto total = static_cast<std::uint64_t>(product(size));
  const std::uint64_t address = element ? row_major(*element, size) : 0;

  const std::string formula = address_formula(size, element);
  const Font font = fitted(formula, {16, Face::bold}, box.size().x);
  page.add(placed(shortened(formula, font, box.size().x), box.min + glm::vec2(0, 12), anchor::left,
                  font, style.ink));

  constexpr Font digits{15};
  const float pitch = std::max(30.0F, width(std::to_string(total - 1), digits) + 12);
  const std::uint64_t count = std::min(total, static_cast<std::uint64_t>(box.size().x / pitch));
  // The strip turns a page at a time, so that the mark is seen to move along it.
  const std::uint64_t first = std::min(address / count * count, total - count);
  const float cell = std::min(2 * pitch, box.size().x / static_cast<float>(count));
  const auto box_of = [&](std::uint64_t at) {
    const glm::vec2 corner = box.min + glm::vec2(static_cast<float>(at - first) * cell, 25);
    return Box{corner, corner + glm::vec2(cell - 2, 25)};
  };
  for (std::uint64_t at = first; at < first + count; ++at) {
    const Colour colour = territory.colour_of(territory.at(unravel(at, size)));
    page.add(Rect{.box = box_of(at), .colour = colour, .radius = 2});
    page.add(
        placed(std::to_string(at), box_of(at).centre(), anchor::centre, digits, ink_on(colour)));
    if (at > first && at % size.x == 0) {
      const Box start = box_of(at);  // Of a row.
      page.add(
          Path{{start.min - glm::vec2(1, 2), {start.min.x - 1, start.max.y + 2}}, style.ink, 3});
    }
  }
  if (element) page.add_highlight(box_of(address), 2.5F, box.grown(4));

  const Box bar{box.min + glm::vec2(0, 55),
                box.min + glm::vec2(cell * static_cast<float>(count) - 2, 60)};
  const auto along = [&](std::uint64_t at) {
    return glm::mix(bar.min.x, bar.max.x, static_cast<float>(at) / static_cast<float>(total));
  };
  const float left = std::min(along(first), bar.max.x - 6);
  page.add(Rect{.box = bar, .colour = style.surface, .radius = 2});
  page.add(Rect{.box = {{left, bar.min.y}, {std::max(along(first + count), left + 6), bar.max.y}},
                .colour = style.muted,
                .radius = 2});
}

}  // namespace dim3viz
