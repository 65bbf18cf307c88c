#include "views/latency/slot_curve.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "views/latency/warp_chart.h"

namespace dim3viz {

void add_slot_curve(Page& page, const SmCase& sm, double used, const Box& area) {
  const Style& style = page.style();
  const float height = std::min(area.size().y, 330.0F), top = area.centre().y - height / 2;
  const Box plot{{area.min.x + 46, top + 34}, {area.max.x - 12, top + height - 50}};
  const unsigned most = sm.most_blocks * sm.warps_per_block();
  const auto point_of = [&](unsigned warps, double share) {
    return glm::vec2(
        glm::mix(plot.min.x, plot.max.x, static_cast<float>(warps) / static_cast<float>(most)),
        glm::mix(plot.max.y, plot.min.y, static_cast<float>(share)));
  };
  page.add(placed("Issue slots used", {plot.centre().x, top + 10}, anchor::centre, {16, Face::bold},
                  style.ink));
  page.add(placed("Resident warps", {plot.centre().x, plot.max.y + 38}, anchor::centre,
                  {16, Face::bold}, style.ink));
  for (unsigned quarter = 0; quarter <= 4; ++quarter) {
    const glm::vec2 left = point_of(0, quarter / 4.0);
    page.add(Path{{left, {plot.max.x, left.y}}, quarter == 0 ? style.rule : style.surface, 1.5F});
    page.add_if_clear(placed(fmt::format("{}%", 25 * quarter), left - glm::vec2(8, 0),
                             anchor::right, {15}, style.muted),
                      area.grown(8));
  }
  for (unsigned warps = 0; warps <= most; warps += most > 32 ? 16 : 8) {
    page.add_if_clear(placed(std::to_string(warps), point_of(warps, 0) + glm::vec2(0, 16),
                             anchor::centre, {15}, style.muted),
                      area.grown(8));
  }

  // Each point is a run of the model, and a kernel's takes much longer than the loop's.
  const unsigned step = ceil_div(sm.most_blocks, sm.code != nullptr ? 8U : 16U);
  std::map<unsigned, double> shares{{0, 0}, {sm.setup.resident_blocks, used}};
  for (unsigned next = step; next < sm.most_blocks + step; next += step) {
    SmSetup setup = sm.with_blocks(std::min(next, sm.most_blocks));
    setup.keeps_runs = false;
    if (!shares.contains(setup.resident_blocks))
      shares[setup.resident_blocks] = run_sm(*sm.program, setup).used;
  }
  const Colour colour = colour_of(WarpState::issuing, style);
  Path curve{{}, colour, 3};
  for (const auto& [blocks, share] : shares)
    curve.points.push_back(point_of(blocks * sm.warps_per_block(), share));
  page.add(std::move(curve));
  const glm::vec2 own = point_of(sm.warps(), used);
  page.add(Rect{.box = Box{own, own}.grown(9), .colour = style.background, .radius = 9});
  page.add(Rect{.box = Box{own, own}.grown(7), .colour = style.ink, .radius = 7});

  const char* const field = sm.code != nullptr ? "resident-blocks" : "resident-warps";
  page.add_link(
      {plot,
       [=, blocks = std::min(sm.most_blocks, sm.code != nullptr ? 32U : 64U), all = sm.most_blocks,
        each = sm.warps_per_block()](glm::vec2 point) -> std::optional<Link::Target> {
         const float along = (point.x - plot.min.x) / plot.size().x * static_cast<float>(all);
         const auto count =
             static_cast<unsigned>(std::clamp(std::round(along), 1.0F, static_cast<float>(blocks)));
         return Link::Target{counted(Count{count} * each, "resident warp"),
                             {{field, std::to_string(count)}}};
       },
       true});
}

}  // namespace dim3viz
