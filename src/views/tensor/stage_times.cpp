#include "views/tensor/stage_times.h"

namespace dim3viz {
namespace {

constexpr std::size_t most_timed_tiles = 12;

Staging staging_by_sliders(unsigned stages) {
  Staging staging;
  for (unsigned i = 0; i < Staging::most_tiles; ++i)
    staging.tiles.push_back({1, i % stages, i < stages ? 0 : i + 1 - stages, i});
  return staging;
}

}  // namespace

std::optional<StageTimes> stage_times_of(const TensorCase& shown) {
  const TensorSettings& settings = shown.settings;
  StageTimes times{shown.pass != nullptr ? shown.pass->trace.timeline.staging
                                         : staging_by_sliders(settings.stages)};
  const std::vector<Staging::Tile>& planned = times.staging.tiles;
  if (planned.empty()) return std::nullopt;
  std::vector<StageTimes::Tile>& tiles = times.tiles;
  tiles.resize(planned.size());
  std::map<std::uint64_t, unsigned> stages;
  for (std::size_t step = 0; step < planned.size(); ++step) {
    StageTimes::Tile& now = tiles[step];
    now.begun = step == 0 ? 0 : tiles[step - 1].done;
    for (std::size_t i = step; i < planned.size(); ++i) {
      if (planned[i].bytes == 0 || planned[i].awaited_before != step) continue;
      const std::size_t after = std::min<std::size_t>(planned[i].issued_after, step);
      tiles[i].issued = after == 0 ? 0 : tiles[after - 1].done;
      tiles[i].landed = tiles[i].issued + settings.copy_cycles;
      now.begun = std::max(now.begun, tiles[i].landed);
    }
    now.done = now.begun + settings.maths_cycles;
    if (planned[step].bytes > 0)
      now.stage = stages.try_emplace(planned[step].place, stages.size()).first->second;
  }
  times.stages = static_cast<unsigned>(stages.size());
  // Whole rounds of the stages are counted, after the first.
  const std::size_t rounds = (tiles.size() - 1) / times.stages;
  const std::size_t last = rounds == 0 ? tiles.size() - 1 : rounds * times.stages;
  times.busy = last == 0 ? 1.0 * settings.maths_cycles / tiles[0].done
                         : static_cast<double>(last * settings.maths_cycles) /
                               (tiles[last].begun - tiles[0].begun);
  tiles.resize(std::min(tiles.size(), most_timed_tiles));
  return times;
}

}  // namespace dim3viz
