#include "views/timeline/row_layout.h"

#include <fmt/format.h>

#include <utility>

#include "base/numbers.h"

namespace dim3viz::timeline {
namespace {

using charted::Row;

constexpr float heading_height = 34, labelled_height = 19, group_gap = 8;
constexpr float thinnest_row = 7, comfortable_row = 34, two_line_row = 42, tallest_row = 80;

/// How much is shown, and how large.
struct Fit {
  float pitch = comfortable_row;  ///< The height of a stream's row.
  std::size_t depths = 0;         ///< Of ranges.
  std::size_t most_tracks = 64;   ///< Threads and streams in each panel.
  bool has_ranges = false;        ///< Their room is then taken from the engines.
};

/// The host, a GPU's streams, and its engines each stand a little apart.
std::pair<unsigned, int> group_of(const Row& row) {
  if (row.kind == Row::thread) return {0, 0};
  return {row.device, row.is_stream() ? 1 : 2};
}

PlacedRow place_row(const Row& row, std::size_t index, const Fit& fit, const Box& area, float& y) {
  PlacedRow placed{index, {{area.min.x, y}, area.max}};
  const auto strip = [&](float height) {
    const float top = std::exchange(y, y + height);
    return Box{{area.min.x, top}, {area.max.x, y}}.grown(
        glm::vec2(0, -std::min(2.0F, height / 14)));
  };
  const std::size_t depths = std::max<std::size_t>(fit.depths, row.lanes.empty() ? 1 : 0);
  for (std::size_t depth = 0; depth < std::min(row.ranges.size(), depths); ++depth)
    placed.ranges.push_back(strip(std::min(fit.pitch > 60 ? 28.0F : 20.0F, 0.65F * fit.pitch)));
  const auto lanes = static_cast<float>(row.lanes.size());
  float height =
      row.kind == Row::thread
          ? std::min(fit.depths > 1 && !row.ranges.empty() ? 24.0F : 40.0F, 0.75F * fit.pitch)
          : fit.pitch * (0.3F + 0.7F * std::max(lanes, 1.0F));
  if (group_of(row).second == 2 && fit.has_ranges) height *= 0.6F;
  // However many streams there are, the host and the engines keep their names.
  if (index == 0 || group_of(row).second == 2) height = std::max(height, labelled_height);
  for (std::size_t lane = 0; lane < row.lanes.size(); ++lane)
    placed.lanes.push_back(strip(height / lanes));
  if (placed.ranges.empty() && placed.lanes.empty()) y += height;
  placed.box.max.y = y;
  return placed;
}

Panel place_panel(const Account& account, const TimelineSettings& settings, const Fit& fit,
                  const Box& area, float& y) {
  const charted::Rows& rows = account.chronicle->rows;
  Panel panel{.account = &account, .heading = {{area.min.x, y}, {area.max.x, y + heading_height}}};
  y += heading_height;
  panel.area = {{area.min.x, y}, area.max};
  const std::size_t tracks = rows.threads + rows.streams, shown = std::min(tracks, fit.most_tracks);
  const std::size_t first = std::min<std::size_t>(settings.first_row - 1, tracks - shown);
  if (shown < tracks) {
    panel.left_out = fmt::format("Only rows {} to {} of {} threads and streams fit.",
                                 grouped(first + 1), grouped(first + shown), grouped(tracks));
  }
  std::size_t track = 0;
  std::optional<unsigned> device;  // Of the last stream that is shown.
  for (std::size_t i = 0; i < rows.all.size(); ++i) {
    const Row& row = rows.all[i];
    if (group_of(row).second == 2 ? device != row.device : track++ - first >= shown) continue;
    if (row.is_stream()) device = row.device;
    if (!panel.rows.empty() && group_of(rows.all[panel.rows.back().row]) != group_of(row))
      y += group_gap;
    panel.rows.push_back(place_row(row, i, fit, area, y));
  }
  if (settings.critical_path && account.chronicle->has_work()) {
    y += group_gap + labelled_height;
    panel.path = {{area.min.x, y - labelled_height + 3}, {area.max.x, y - 3}};
  }
  panel.area.max.y = y;
  return panel;
}

std::vector<Panel> place_panels(const Sight& sight, const TimelineSettings& settings,
                                const Fit& fit, const Box& area) {
  std::vector<Panel> panels;
  float y = area.min.y;
  for (const Account& account : sight.accounts) {
    panels.push_back(place_panel(account, settings, fit, area, y));
    panels.back().range = {sight.range.from - account.offset, sight.range.to - account.offset};
    y += 4;
  }
  return panels;
}

}  // namespace

float Panel::x_of(double time) const {
  const double part = std::clamp((time - range.from) / range.length(), -2.0, 3.0);
  return area.min.x + static_cast<float>(part * area.size().x);
}

double Panel::time_at(float x) const {
  return range.from + range.length() * (x - area.min.x) / area.size().x;
}

std::optional<Box> Panel::box_of(std::uint32_t index) const {
  const Span& span = account->span(index);
  const charted::Rows& all = account->chronicle->rows;
  const auto row = std::ranges::find(rows, all.of_track[span.track], &PlacedRow::row);
  if (row == rows.end()) return std::nullopt;
  if (span.kind == Span::event) return event_in(row->box, x_of(span.start));
  const std::vector<Box>& lanes = span.kind == Span::range ? row->ranges : row->lanes;
  const std::size_t lane = all.lane_of_span[index];
  return lane < lanes.size() ? std::optional(bar_in(*this, lanes[lane], span)) : std::nullopt;
}

float comfortable_height(const Sight& sight, const TimelineSettings& settings) {
  return place_panels(sight, settings, {.depths = 1}, {}).back().area.max.y;
}

std::vector<Panel> lay_out_panels(Page& page, const Sight& sight, const TimelineSettings& settings,
                                  const Box& area) {
  Fit fit{.depths = charted::Rows::most_depths};
  fit.has_ranges = std::ranges::any_of(sight.accounts.back().chronicle->rows.all,
                                       [](const Row& row) { return !row.ranges.empty(); });
  const auto fits_with = [&](float pitch) {
    fit.pitch = pitch;
    return place_panels(sight, settings, fit, area).back().area.max.y <= area.max.y;
  };
  for (const auto& [least, pitch] :
       {std::pair{3U, two_line_row}, {1U, comfortable_row - 4}, {0U, labelled_height}}) {
    while (fit.depths > least && !fits_with(pitch)) --fit.depths;
  }
  while (fit.most_tracks > 1 && !fits_with(thinnest_row)) fit.most_tracks = fit.most_tracks * 3 / 4;
  float pitch = thinnest_row, step = tallest_row - thinnest_row;
  for (int halving = 0; halving < 9; ++halving) {
    step /= 2;
    if (fits_with(pitch + step)) pitch += step;
  }
  fit.pitch = static_cast<float>(page.least("row", pitch));
  return place_panels(sight, settings, fit, area);
}

Box event_in(const Box& row, float x) {
  const float reach = std::min(6.0F, row.size().y / 3);
  return {{x - reach, row.max.y - 2 * reach - 1}, {x + reach, row.max.y - 1}};
}

Box bar_in(const Panel& panel, const Box& lane, const Span& span) {
  constexpr float thinnest = 2;
  const float left = panel.x_of(span.start), right = panel.x_of(span.end);
  // A gap tells spans apart that follow each other closely.
  return {{left, lane.min.y}, {std::max(left + thinnest, right - 1), lane.max.y}};
}

}  // namespace dim3viz::timeline
