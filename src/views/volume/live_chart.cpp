#include "views/volume/live_chart.h"

#include <fmt/format.h>

#include "launch/notation.h"
#include "subject/live_readings.h"
#include "timing/summary.h"
#include "views/kernel/kernel_captions.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

using Shapes = std::vector<LiveReadings::Shape>;

/// The fastest, the slowest and the latest, fastest first.
Shapes shapes_to_show(Shapes shapes, std::size_t most) {
  while (shapes.size() > std::max<std::size_t>(most, 3)) {
    const auto [fastest, slowest] =
        std::ranges::minmax_element(shapes, {}, &LiveReadings::Shape::milliseconds);
    auto oldest = shapes.begin();
    while (oldest == fastest || oldest == slowest) ++oldest;
    shapes.erase(oldest);
  }
  std::ranges::stable_sort(shapes, {}, &LiveReadings::Shape::milliseconds);
  return shapes;
}

}  // namespace

void add_live_chart(Page& page, const Subject& subject, const Box& area) {
  constexpr float row = 44;
  const LiveReadings& live = *subject.live;
  const Style& style = page.style();
  const float most = area.size().x;
  Paragraph heading(most), notes(most);
  heading.append("Measured on the " + live.device, {17, Face::bold}, style.ink);
  heading.add_to(page, area.min);

  const std::string caveat =
      live.shapes.empty() ? "" : timing_caveat(subject.scene, live.shapes.back().milliseconds);
  if (live.shapes.size() < 2) notes.append("Drag blockDim to compare shapes.", {15}, style.ink);
  if (!caveat.empty()) notes.append(caveat, {15}, style.warning);
  notes.append(
      "The time is that of one step. The bandwidth counts each voxel read or written once.", {14},
      style.muted);

  float y = area.min.y + heading.height() + 8;
  const Shapes shapes = shapes_to_show(
      live.shapes,
      static_cast<std::size_t>(std::max(area.max.y - notes.height() - 4 - y, 0.0F) / row));
  double widest = 0;
  for (const auto& shape : shapes) widest = std::max(widest, shape.gigabytes_per_second);
  for (const auto& [block, milliseconds, bandwidth] : shapes) {
    const bool runs = block == subject.launch.block;
    const Font font{17, runs ? Face::bold : Face::regular};
    const Colour ink = runs ? style.ink : style.muted;
    page.add(placed(join(block, 3, " × "), {area.min.x, y + 10}, anchor::left, font, ink));
    page.add(placed(fmt::format("{} · {} GB/s", timed::duration_text(1000 * milliseconds),
                                grouped(static_cast<Count>(std::llround(bandwidth)))),
                    {area.max.x, y + 10}, anchor::right, font, ink));
    const float length =
        std::max(3.0F, most * static_cast<float>(bandwidth / std::max(widest, 1e-9)));
    page.add(Rect{.box = {{area.min.x, y + 22}, {area.min.x + length, y + 37}},
                  .colour = runs ? style.accent : mix(style.rule, style.background, 0.3F),
                  .radius = 3});
    y += row;
  }
  notes.add_to(page, {area.min.x, y + 4});
}

}  // namespace dim3viz
