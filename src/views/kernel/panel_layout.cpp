#include "views/kernel/panel_layout.h"

#include <fmt/format.h>
#include <bit>

namespace dim3viz {
namespace {

constexpr glm::vec2 panel_gap{20, 12};
constexpr float largest_cell = 58, fault_room = 14;
constexpr float widest_cell =
    1.7F;                      // Against its height, in a row that has room for longer numbers.
constexpr float tallest = 48;  // In cells of full size.
constexpr std::uint64_t most_sheets = 32;

float real(std::uint64_t count) { return static_cast<float>(count); }

void arrange_row(PanelPlace& place, glm::vec2 cell, float room) {
  const std::uint64_t count = place.shown.count.x;
  const float widest = std::max(widest_cell * cell.y, cell.x);
  place.pitch = cell;
  if (real(count) * cell.x <= room) {
    place.columns = count;
    place.pitch.x = std::min(widest, room / real(count));
    return;
  }
  place.inset.x = width(std::to_string(place.shown.first.x + count), {smallest_text}) + 8;
  place.columns =
      std::bit_floor(static_cast<std::uint64_t>(std::max(1.0F, (room - place.inset.x) / cell.x)));
  place.rows = ceil_div(count, place.columns);
  place.pitch.x = std::min(widest, (room - place.inset.x) / real(place.columns));
}

void arrange_sheets(PanelPlace& place, glm::vec2 cell, float room) {
  const Size3 count = place.shown.count;
  place.columns = count.x;
  place.rows = count.y;
  // A very long, thin array is stretched across, or it would be a hairline.
  place.pitch =
      max(min(cell, glm::vec2((room - place.inset.x) / real(count.x))), 10.0F / glm::vec2(count));
  place.slice_step = ceil_div(count.z, most_sheets);
  place.sheets = ceil_div(count.z, place.slice_step);
  const float across =
      (room - place.inset.x + sheet_gap.x) / (place.pitch.x * real(count.x) + sheet_gap.x);
  place.sheets_across = std::clamp<std::uint64_t>(
      static_cast<std::uint64_t>(std::max(1.0F, across)), 1, place.sheets);
}

float title_height(const Panel& panel) { return panel.alarm.empty() ? 24 : 42; }

PanelPlace empty_place(const Panel& panel) {
  PanelPlace place{.size = panel.size, .shown = panel.shown, .transposed = panel.transposed};
  place.inset.y = (panel.title_below ? 0 : title_height(panel)) + (panel.has_axes ? 18.0F : 2.0F);
  if (panel.has_axes && rank(panel.size) > 1)
    place.inset.x =
        width(std::to_string(panel.shown.first.y + panel.shown.count.y - 1), {smallest_text}) + 8;
  return place;
}

void enclose(PanelPlace& place, const Panel& panel, float margin, float most_words) {
  const float words = std::max(width(panel.title, {18, Face::bold}) + 8 + width(panel.type, {15}),
                               width(panel.alarm, {15}));
  place.outer = {
      std::max(place.sheet_box(place.sheets_across - 1).max.x + margin,
               std::min(words + 2 + (panel.title_below ? place.inset.x : 0), most_words)),
      place.sheet_box(place.sheets - 1).max.y + (panel.title_below ? title_height(panel) + 3 : 0)};
}

PanelPlaces arrange_shelves(const PanelSet& set, PanelScale scale) {
  PanelPlaces places;
  for (const Panel& panel : set.panels)
    places.push_back(arrange_panel(panel, scale, set.area.size().x));
  return shelve(places, set.area).y <= set.area.size().y ? places : PanelPlaces{};
}

/// Empty if they do not fit, or if numbers are asked for and some do not.
PanelPlaces arrange_set(const PanelSet& set, PanelScale scale) {
  PanelPlaces places = set.is_product ? arrange_product(set, scale) : arrange_shelves(set, scale);
  for (std::size_t i = 0; scale.numbered && i < places.size(); ++i) {
    const float needed = set.panels[i].number_width;
    if (needed > 0 && (places[i].pitch.x < needed || places[i].pitch.y < least_numbered_cell))
      return {};
  }
  return places;
}

/// Tries ever smaller cells with numbers, and then the same without, from `rung` on. It leaves
/// `rung` at the first that fits.
PanelPlaces largest_fit(PanelSet set, int& rung) {
  constexpr int sizes = 108;
  constexpr std::size_t most_panels = 16;
  set.panels.resize(std::min(set.panels.size(), most_panels));
  for (const int first = rung; !set.panels.empty(); set.panels.pop_back()) {
    set.is_product &= set.panels.size() >= 3 + set.tiles;
    for (int i = first; i < 2 * sizes; ++i) {
      const float cell = largest_cell * std::pow(0.9708F, static_cast<float>(i % sizes));
      PanelPlaces places = arrange_set(set, {cell, i < sizes});
      if (places.empty()) continue;
      rung = i;
      return places;
    }
  }
  return {};
}

}  // namespace

PanelPlace arrange_panel(const Panel& panel, PanelScale scale, float room) {
  PanelPlace place = empty_place(panel);
  // Large arrays all get about the same area.
  const auto count = static_cast<float>(product(panel.shown.count));
  // A tall one gets less, or it would leave no room for the others.
  float cell =
      scale.cell * std::min({1.0F, std::sqrt(1024 / count), tallest / real(panel.shown.count.y)});
  // A few results beside them stay large enough to read.
  if (count <= 16 && rank(panel.size) == 1) cell = std::max(cell, std::min(3 * cell, 22.0F));
  cell *= panel.scale;
  const bool widens = scale.numbered || (cell >= least_numbered_cell && count <= 16);
  const float margin = panel.has_axes ? fault_room : 0;
  (rank(panel.size) == 1 ? arrange_row : arrange_sheets)(
      place, {std::max(cell, widens ? panel.number_width : 0), cell}, room - margin);
  enclose(place, panel, margin, room);
  return place;
}

PanelPlace arrange_matrix(const Panel& panel, glm::vec2 pitch) {
  PanelPlace place = empty_place(panel);
  place.pitch = pitch;
  place.columns = panel.shown.count.x;
  place.rows = panel.shown.count.y;
  enclose(place, panel, fault_room, 200);
  return place;
}

glm::vec2 shelve(std::span<PanelPlace> places, const Box& area) {
  glm::vec2 pen = area.min, end = area.min;
  for (PanelPlace& place : places) {
    if (pen.x > area.min.x && pen.x + place.outer.x > area.max.x)
      pen = {area.min.x, end.y + panel_gap.y};
    place.corner = pen;
    end = max(end, pen + place.outer);
    pen.x += place.outer.x + panel_gap.x;
  }
  return end - area.min;
}

float number_room(double longest, bool has_fractions, const Extent& shown) {
  constexpr std::uint64_t most_numbers = 1024;
  if (product(shown.count) > most_numbers) return 0;
  const Font font{smallest_text};
  const float whole =
      std::min(width(fmt::format("{:.0f}", longest), font), width("-1.2e+08", font));
  return std::max(whole, has_fractions ? width(longest < 0 ? "-0.00" : "0.00", font) : 0) + 5;
}

std::vector<PanelPlace> place_panels(const std::vector<Panel>& panels, const Box& area) {
  int rung = 0;
  return largest_fit({panels, area}, rung);
}

std::vector<PanelPlace> place_panels(Page& page, PanelSet set) {
  page.line_up();
  set.area = page.remaining();
  for (Panel& panel : set.panels) {
    if (panel.number_width > 0)
      panel.number_width =
          static_cast<float>(page.most("cells of " + panel.title, panel.number_width));
  }
  auto rung = static_cast<int>(page.most("rung", 0));
  PanelPlaces places = largest_fit(std::move(set), rung);
  page.most("rung", rung);
  return places;
}

}  // namespace dim3viz
