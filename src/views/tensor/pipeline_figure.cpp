// Stages of asynchronous copies against the maths that uses them.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/numbers.h"
#include "views/parts/legend.h"
#include "views/tensor/stage_times.h"
#include "views/tensor/table.h"

namespace dim3viz {
namespace {

/// "warp 0", or "warps 1–4"
std::string warps_in(std::uint32_t warps) {
  const int first = std::countr_zero(warps), count = std::popcount(warps);
  if (count == 1) return fmt::format("warp {}", first);
  if (std::countr_one(warps >> first) != count) return fmt::format("{} warps", count);
  return fmt::format("warps {}–{}", first, first + count - 1);
}

std::string pipeline_summary(const TensorCase& shown, const Staging& staging) {
  if (shown.pass == nullptr)
    return "A stage is filled again as soon as the maths has finished with its tile.";
  return fmt::format("Producer: {}, with {} at line {}. Consumer: {}, from line {}. A tile has {}.",
                     warps_in(staging.producers), staging.in_bulk ? "TMA" : "cp.async",
                     shown.number_of(staging.copy_line), warps_in(staging.consumers),
                     shown.number_of(staging.use_line),
                     counted(staging.tiles.front().bytes, "byte"));
}

}  // namespace

void add_pipeline(Page& page, const TensorCase& shown) {
  const std::optional<StageTimes> times = stage_times_of(shown);
  if (!times) return shown.add_excuse(page, "reads nothing that cp.async or TMA has copied");
  const Staging& staging = times->staging;
  shown.add_heading(
      page,
      fmt::format("{}: the maths runs {:.0f}% of the time", counted(times->stages, "stage"),
                  100 * times->busy),
      pipeline_summary(shown, staging),
      fmt::format("{}odelled, with {} cycles for a copy and {} for a tile's maths.",
                  shown.pass != nullptr ? "The order is traced. The times are m" : "M",
                  shown.settings.copy_cycles, shown.settings.maths_cycles));
  const Colour copying = cell_colour(0), using_it = cell_colour(1), waiting = cell_colour(0, false),
               idle = page.style().rule;
  Legend legend(page, 32);
  if (page.bare) legend.add_title("Modelled");
  legend.add_swatch(copying, "on its way");
  legend.add_swatch(waiting, "arrived");
  legend.add_swatch(using_it, "in use");
  legend.add_swatch(idle, "stalled");
  legend.add_note("Numbers: tiles.");

  page.line_up();
  unsigned stages = 0;
  for (const StageTimes::Tile& tile : times->tiles) stages = std::max(stages, tile.stage + 1);
  const auto cycles =
      static_cast<unsigned>(page.most("pipeline's cycles", times->tiles.back().done));
  const auto rows = static_cast<unsigned>(page.most("pipeline's rows", stages + 2));
  const Box area{page.remaining().min + glm::vec2(96, 30), page.remaining().max};
  const Table table(page, area, {cycles, rows}, {HUGE_VALF, 76});
  const auto bar = [&](unsigned row, unsigned from, unsigned to, Colour colour,
                       const std::string& label) {
    const Box box = table.cell({from, row}, {to - from, 1});
    if (to > from) table.fill(box.grown({0, -box.size().y / 8}), colour, {label});
  };
  const auto name_row = [&](unsigned row, const std::string& name, Face face) {
    page.add_if_clear(placed(name, {area.min.x - 10, table.cell({0, row}).centre().y},
                             anchor::right, {16, face}, page.style().ink),
                      page.remaining());
  };
  name_row(0, "Producer", Face::bold);
  name_row(stages + 1, "Consumer", Face::bold);
  for (unsigned stage = 0; stage < stages; ++stage)
    name_row(stage + 1, fmt::format("Stage {}", stage), Face::regular);
  unsigned free_since = 0;
  for (std::size_t i = 0; i < times->tiles.size(); ++i) {
    const auto& [stage, issued, landed, begun, done] = times->tiles[i];
    const std::string label = std::to_string(i);
    bar(stages + 1, std::exchange(free_since, done), begun, idle, "");
    bar(stages + 1, begun, done, using_it, label);
    if (staging.tiles[i].bytes == 0) continue;
    bar(stage + 1, issued, landed, copying, label);
    bar(stage + 1, landed, begun, waiting, "");
    bar(stage + 1, begun, done, using_it, label);
    const glm::vec2 mark(table.cell({issued, 0}).min.x + 2, table.cell({0, 0}).centre().y);
    page.add(Path{{mark - glm::vec2(0, 8), mark + glm::vec2(0, 12), mark + glm::vec2(-5, 5)},
                  page.style().ink,
                  2});
    page.add(Path{{mark + glm::vec2(5, 5), mark + glm::vec2(0, 12)}, page.style().ink, 2});
  }
  const auto step = static_cast<unsigned>(round_step(110.0 * cycles / area.size().x));
  for (unsigned cycle = 0; cycle < cycles; cycle += step)
    table.label_column(cycle, cycle == 0 ? "Cycle 0" : grouped(cycle));
}

}  // namespace dim3viz
