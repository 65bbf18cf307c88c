#include "views/layout/enlargement.h"

#include <algorithm>
#include <ranges>

#include "views/layout/layout_view.h"

namespace dim3viz {

std::optional<Dim3> enlarged_block(const Subject& subject) {
  if (!subject.scene.own.of<LayoutSettings>().enlarge) return std::nullopt;
  if (subject.selected) return subject.selected->block;
  const Dim3 grid = subject.launch.grid;
  return Dim3(grid.x - 1, grid.y / 2, 0);
}

void keep_smaller(Stage& grid, double block_scale) {
  constexpr double least_enlargement = 1.8;
  grid.shrink = std::min(1.0, block_scale / least_enlargement / frame({}, grid).fit_scale);
}

Halves split_for_enlargement(const Box& area, glm::dvec2 grid, glm::dvec2 block) {
  constexpr float gap = 36;
  const auto scale = [](const Box& box, glm::dvec2 size) {
    // Each needs some of its room for axes.
    const glm::dvec2 scales = max(glm::dvec2(box.size()) - 60.0, 1.0) / size;
    return std::min(scales.x, scales.y);
  };
  Halves best;
  double largest = 0;
  for (const int side : {0, 1}) {
    for (const float share : {0.5F, 0.42F, 0.34F, 0.26F}) {
      Halves halves{area, area};
      halves.grid.max[side] = glm::mix(area.min[side], area.max[side] - gap, share);
      halves.block.min[side] = halves.grid.max[side] + gap;
      // The block counts for more, since its threads have numbers to show.
      const double enlarged = scale(halves.block, block);
      const double merit = enlarged * std::sqrt(enlarged) * scale(halves.grid, grid);
      if (merit <= largest) continue;
      largest = merit;
      best = halves;
    }
  }
  return best;
}

void add_joining_lines(Page& page, std::span<const glm::vec2> small,
                       std::span<const glm::vec2> large, const Box& clip) {
  const auto left_of_line = [&](std::size_t line, glm::vec2 point) {
    const glm::vec2 along = normalize(large[line] - small[line]), to = point - small[line];
    return along.x * to.y - along.y * to.x;
  };
  for (const float side : {1.0F, -1.0F}) {
    const std::size_t outermost =
        std::ranges::min(std::views::iota(std::size_t{0}, small.size()), {}, [&](std::size_t line) {
          float beyond = 0;
          for (const glm::vec2 corner : large)
            beyond = std::max(beyond, side * left_of_line(line, corner));
          return beyond;
        });
    const std::vector points{small[outermost], large[outermost]};
    page.add(Path{points, page.style().background, 3.5F}, clip);
    page.add(Path{points, page.style().ink, 1.5F}, clip);
  }
}

}  // namespace dim3viz
