#include "views/mapping/sheet_axes.h"

#include <fmt/format.h>
#include <bit>

namespace dim3viz {
namespace {

constexpr Font sheet_tick_font{15};

/// The panels along one side that are in sight: the first, and one past the last.
std::pair<std::uint64_t, std::uint64_t> visible_panels(const SheetWindow& window, int side) {
  const Sheet& sheet = window.sheet();
  const auto number = [&](glm::vec2 point) {
    const double at = window.position_at(point)[side] / static_cast<double>(sheet.pitch()[side]);
    return static_cast<std::uint64_t>(
        std::clamp(at, 0.0, static_cast<double>(sheet.panels()[side] - 1)));
  };
  return {number(window.area().min), number(window.area().max) + 1};
}

/// Returns the furthest that the labels reach from the picture.
float add_ticks(Page& page, const SheetWindow& window, const Box& picture, int side,
                std::uint64_t tile) {
  const Sheet& sheet = window.sheet();
  const double scale = window.scale()[side];
  const std::uint64_t length = sheet.panel()[side];
  const std::uint64_t unit = sheet.wraps() && side == 1 ? sheet.panel().x : 1;
  const char* sign = sheet.wraps() && side == 0 ? "+" : "";
  const double apart =
      (side == 0 ? width(sign + std::to_string(length), sheet_tick_font) + 14 : 24) / scale;
  if (sheet.wraps())
    tile = side == 0 && tile < length ? tile
                                      : std::bit_ceil(static_cast<std::uint64_t>(std::ceil(apart)));
  const bool by_tile =
      tile > 0 && tile < length && (sheet.wraps() || static_cast<double>(tile) < 20 * apart);
  const std::uint64_t step =
      by_tile ? tile * round_step(apart / static_cast<double>(tile)) : round_step(apart);
  float reach = 0;
  if (static_cast<double>(length) < apart && sheet.panels()[side] > 1) return reach;

  const auto [first, end] = visible_panels(window, side);
  for (std::uint64_t panel = first; panel < end; ++panel) {
    const auto start = static_cast<double>(sheet.origin()[side] + panel * sheet.pitch()[side]);
    const double low = std::clamp(window.position_at(picture.min)[side] - start - 0.5, 0.0,
                                  static_cast<double>(length));
    std::uint64_t i = round_up(static_cast<std::uint64_t>(low), step);
    for (int drawn = 0; i < length && drawn < 100; i += step, ++drawn) {
      glm::vec2 at = picture.min, outward{0};
      at[side] = window.point_at(glm::dvec2(start + static_cast<double>(i) + 0.5))[side];
      outward[1 - side] = -1;
      if (at[side] > picture.max[side]) break;
      const Text text = placed(sign + std::to_string(i * unit), at + outward * 11.0F,
                               side == 0 ? glm::vec2(0.5, 1) : anchor::right, sheet_tick_font,
                               page.style().muted);
      if (at[side] < picture.min[side] ||
          !page.add_if_clear(text, page.remaining().grown(glm::vec2(12, 4))))
        continue;
      page.add(Path{{at + outward * 3.0F, at + outward * 7.0F}, page.style().rule, 1.5F});
      reach = std::max(reach, 11 + text.box().size()[1 - side]);
    }
  }
  return reach;
}

void add_slice_names(Page& page, const SheetWindow& window) {
  const Sheet& sheet = window.sheet();
  const glm::dvec2 room = glm::dvec2(sheet.pitch().x, sheet.origin().y) * window.scale();
  if (room.x < 40 || room.y < 16) return;
  const auto [left, right] = visible_panels(window, 0);
  const auto [top, bottom] = visible_panels(window, 1);
  for (std::uint64_t row = top; row < bottom; ++row) {
    for (std::uint64_t z = row * sheet.panels().x + left;
         z < std::min(sheet.extent().z, row * sheet.panels().x + right); ++z) {
      const glm::vec2 corner = window.box_of({0, 0, z}).min;
      page.add_if_clear(placed(fmt::format("z = {}", z), corner - glm::vec2(0, 5), {0, 1},
                               {15, Face::bold}, page.style().ink),
                        window.area());
    }
  }
}

}  // namespace

glm::vec2 sheet_axes_margin(const Sheet& sheet) {
  const std::uint64_t last = sheet.wraps() ? sheet.extent().x : sheet.extent().y;
  return {width(std::to_string(last), sheet_tick_font) + 34, 27};
}

void add_sheet_axes(Page& page, const SheetWindow& window, Size3 tile) {
  const Sheet& sheet = window.sheet();
  const Box picture =
      Box{window.point_at({0, 0}), window.point_at(sheet.size())}.within(window.area());
  if (picture.empty()) return;
  constexpr Font title{16, Face::bold};
  const Box room = page.remaining().grown(glm::vec2(12, 4));
  page.add_if_clear(placed("x", picture.min - glm::vec2(24, 11), {1, 1}, title, page.style().ink),
                    room);
  add_ticks(page, window, picture, 0, tile.x);
  if (rank(sheet.extent()) > 1 || sheet.wraps()) {
    const float reach = add_ticks(page, window, picture, 1, tile.y);
    if (!sheet.wraps())
      page.add_if_clear(placed("y", {picture.min.x - reach - 14, picture.centre().y},
                               anchor::centre, title, page.style().ink),
                        room);
  }
  if (sheet.extent().z > 1) add_slice_names(page, window);
}

}  // namespace dim3viz
