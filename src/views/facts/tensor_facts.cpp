// Facts about the tensor view's figures.

#include <fmt/format.h>

#include "views/facts/facts.h"
#include "views/tensor/shared_tile.h"
#include "views/tensor/stage_times.h"
#include "views/tensor/tiling.h"

namespace dim3viz {
namespace {

/// `make` gives the figure's model, if there is one, and `tell` says something of that.
template <class Make, class Tell>
Fact of_tensors(std::string_view name, Make make, Tell tell) {
  return plain_fact(name, [=](const Subject& subject) -> Answer {
    if (subject.scene.view != &tensor_view) return std::nullopt;
    const TensorCase shown(subject);
    const auto model = make(shown);
    return model ? Answer(fmt::format("{}", tell(*model, shown.settings))) : std::nullopt;
  });
}

}  // namespace

std::vector<Fact> tensor_facts() {
  using S = const TensorSettings&;
  return {
      of_tensors("tile-ways", shared_tile_of, [](const SharedTile& t, S) { return t.ways(); }),
      of_tensors("thread-elements", tiling_of,
                 [](const TileWriters& t, S) { return t.thread_elements; }),
      of_tensors("wave-strips", tiling_of,
                 [](const TileWriters& tiling, S settings) {
                   const Wave wave(tiling, settings.wave);
                   return wave.rows.size() + wave.columns.size();
                 }),
      of_tensors("stages", stage_times_of, [](const StageTimes& t, S) { return t.stages; }),
      of_tensors("maths-busy", stage_times_of,
                 [](const StageTimes& t, S) { return fmt::format("{:.0f}%", 100 * t.busy); }),
  };
}

}  // namespace dim3viz
