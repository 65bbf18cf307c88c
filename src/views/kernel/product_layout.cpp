#include "views/kernel/panel_layout.h"

namespace dim3viz {
namespace {

constexpr float matrix_gap = 8;
constexpr glm::vec2 arrow_room{22, 10};

/// The size of a cell along the rows of A, along the dimension that is summed over, and along the
/// columns of B. A short side of a large product is stretched, or it would be a hairline.
glm::vec3 product_pitches(const PanelSet& set, float cell) {
  const glm::vec3 a(set.panels[0].shown.count), b(set.panels[1].shown.count),
      c(set.panels[2].shown.count);
  const glm::vec3 counts(std::max(a.y, c.y), std::max(a.x, b.y), std::max(b.x, c.x));
  const float longest = std::max({counts.x, counts.y, counts.z});
  if (longest <= 32) return glm::vec3(cell);
  return cell * 32 / longest * max(glm::vec3(1), longest / 6 / counts);
}

}  // namespace

PanelPlaces arrange_product(const PanelSet& set, PanelScale scale) {
  const std::vector<Panel>& panels = set.panels;
  const glm::vec3 pitch = product_pitches(set, scale.cell);
  const auto widened = [&](float across, std::size_t panel) {
    return scale.numbered ? std::max(across, panels[panel].number_width) : across;
  };
  const float column = widened(widened(pitch.z, 1), 2);
  PanelPlaces places{arrange_matrix(panels[0], {widened(pitch.y, 0), pitch.x}),
                     arrange_matrix(panels[1], {column, pitch.y}),
                     arrange_matrix(panels[2], {column, pitch.x})};
  const float indent = std::max(places[1].inset.x, places[2].inset.x);
  const float right =
      std::max(places[1].outer.x - places[1].inset.x, places[2].outer.x - places[2].inset.x);
  const float room = set.area.size().x - right - indent - matrix_gap - arrow_room.x;
  if (room <= 0) return {};
  for (const Panel& panel : std::span(panels).subspan(3))
    places.push_back(arrange_panel(panel, scale, room));

  // The tiles lie next to the matrices that they come from, under whatever else there is.
  const auto tiles = std::span(places).subspan(3, set.tiles),
             others = std::span(places).subspan(3 + set.tiles);
  const glm::vec2 of_tiles = shelve(tiles, {{0, 0}, {room, 0}});
  const glm::vec2 of_others =
      shelve(others, {{0, 0}, {std::max({of_tiles.x, places[0].outer.x, room / 2}), 0}});
  const float top = others.empty() ? 0 : of_others.y + 10;
  const glm::vec2 corner = max(glm::vec2(std::max(of_tiles.x, of_others.x), top + of_tiles.y) +
                                   (tiles.empty() ? glm::vec2(0) : arrow_room),
                               glm::vec2(places[0].outer.x, places[1].outer.y));
  const glm::vec2 spare = corner - arrow_room - of_tiles - glm::vec2(0, top);
  for (PanelPlace& place : tiles) place.corner += glm::vec2(0, top) + spare * glm::vec2(0.5F, 0.6F);

  const glm::vec2 first_cell =
      corner + glm::vec2(matrix_gap + indent, matrix_gap + places[2].inset.y);
  places[0].corner = {corner.x - places[0].outer.x, first_cell.y - places[0].inset.y};
  places[1].corner = {first_cell.x - places[1].inset.x, corner.y - places[1].outer.y};
  places[2].corner = first_cell - places[2].inset;
  const glm::vec2 size(first_cell.x + right,
                       places[2].corner.y + std::max(places[0].outer.y, places[2].outer.y));
  if (!all(lessThanEqual(size, set.area.size()))) return {};
  // It is the matrices that are centred, so that they lie alike beside a kernel without tiles.
  const glm::vec2 before(places[0].corner.x, places[1].corner.y);
  const glm::vec2 origin =
      set.area.min + max(glm::vec2(0), (set.area.size() - size - before) / 2.0F);
  for (PanelPlace& place : places) place.corner += origin;
  return places;
}

}  // namespace dim3viz
