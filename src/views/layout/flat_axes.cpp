#include "views/layout/flat_axes.h"

#include <fmt/format.h>

#include "figure/ruler_walk.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

constexpr Font flat_tick_font{15};
constexpr Font flat_title_font{16, Face::bold};

/// What one axis counts: child i at `depth` has the index i * stride on the launch's `axis`.
struct Scale {
  Depth depth = block_depth;
  int axis = 0;
  std::uint64_t stride = 1;
  bool relative = false;  ///< To the first of its row or column, which the other axis gives.
  std::string title;
};

Scale choose_scale(const Fold& fold, const Ruler& ruler, Depth panel_depth, int side,
                   std::string_view variable) {
  const bool tiny = ruler.levels[panel_depth].pitch * ruler.scale < 60;
  Scale scale{.depth = static_cast<Depth>(panel_depth + 1), .axis = side};
  std::string_view first;
  if (fold.panels[side] > 1 && (fold.panel[side] == 1 || tiny)) {
    scale = {.depth = panel_depth,
             .axis = fold.axis,
             .stride = std::uint64_t{fold.panel[fold.axis]} * (side == 1 ? fold.panels.x : 1),
             .relative = side == 0 && fold.panels.y > 1};
    if (scale.stride > 1) first = "first ";
  } else {
    scale.relative = fold.axis == side && fold.panels != glm::uvec2(1);
  }
  scale.title = fmt::format("{}{}.{}{}", first, variable, axis_name(scale.axis),
                            scale.relative ? " offset" : "");
  return scale;
}

/// Draws the ticks just outside `picture`, and returns how far from it they reach.
float add_ticks(Page& page, const Ruler& ruler, const Scale& scale, Dim3 limit, int side,
                const Box& picture) {
  const Level& level = ruler.levels[scale.depth];
  const auto label = [&](std::uint64_t child) {
    return fmt::format("{}{}", scale.relative ? "+" : "", child * scale.stride);
  };
  const unsigned last = ruler.nearest(ruler.to_position(picture.max[side]))[scale.depth];
  const bool repeats = scale.depth != grid_panel_depth && ruler.levels[scale.depth - 1].count > 1;
  const float needed =
      side == 0 ? width(label(repeats ? level.count - 1 : last), flat_tick_font) + 14 : 26;
  const std::uint64_t step = round_step(needed / (level.pitch * ruler.scale));

  float reach = side == 0 ? 22 : 12;
  for (const Span& span :
       visible_spans(ruler, scale.depth, picture.min[side], picture.max[side], step)) {
    const unsigned child = span.address[scale.depth];
    const double low = std::max<double>(span.start, picture.min[side]),
                 high = std::min<double>(span.end, picture.max[side]);
    if (child * scale.stride >= limit[scale.axis] || low > high) continue;
    glm::vec2 at = picture.min, outward{0};
    at[side] = static_cast<float>((low + high) / 2);
    outward[1 - side] = -1;
    const Text text =
        placed(label(child), at + outward * 11.0F, side == 0 ? glm::vec2(0.5, 1) : anchor::right,
               flat_tick_font, page.style().muted);
    if (!page.add_if_clear(text, page.remaining().grown(glm::vec2(20, 4)))) continue;
    page.add(Path{{at + outward * 3.0F, at + outward * 7.0F}, page.style().rule, 1.5F});
    reach = std::max(reach, 11 + text.box().size()[1 - side]);
  }
  return reach;
}

}  // namespace

glm::vec2 flat_axes_margin(const Lattice& lattice, const Launch& launch) {
  const unsigned largest = std::max({launch.grid.y, launch.grid[lattice.blocks.axis], 1000U});
  return {width("+" + std::to_string(largest), flat_tick_font) + 32, 48};
}

void add_flat_axes(Page& page, const Lattice& lattice, const Launch& launch, const Box& area) {
  Box picture;
  bool close_up = false;
  for (int side = 0; side < 2; ++side) {
    const Ruler& ruler = lattice.rulers[side];
    picture.min[side] = static_cast<float>(std::max<double>(area.min[side], ruler.to_point(0)));
    picture.max[side] =
        static_cast<float>(std::min<double>(area.max[side], ruler.to_point(ruler.extent())));
    close_up = close_up || ruler.levels[block_depth].size * ruler.scale > 0.6 * area.size()[side];
  }
  for (int side = 0; side < 2; ++side) {
    const Ruler& ruler = lattice.rulers[side];
    const Fold& fold = close_up ? lattice.threads : lattice.blocks;
    if (side >= launch.dimensions() && fold.panels[side] == 1) continue;
    Scale scale = close_up ? choose_scale(fold, ruler, block_panel_depth, side, "threadIdx")
                           : choose_scale(fold, ruler, grid_panel_depth, side, "blockIdx");
    if (scale.relative && ruler.levels[scale.depth].count == 1) continue;
    const float reach =
        add_ticks(page, ruler, scale, close_up ? launch.block : launch.grid, side, picture);

    // Far enough in, no block's own heading is in sight.
    const Lattice::Cell middle = lattice.cell_at(area.centre());
    if (side == 0 && middle.in_grid &&
        lattice.box(middle.index, block_depth, area).min.y < area.min.y - 20) {
      scale.title += fmt::format(" (block {} is in the middle)",
                                 tuple(middle.index.block, launch.dimensions()));
    }
    glm::vec2 at = picture.centre();
    at[1 - side] = picture.min[1 - side] - reach - 15;
    const float half = width(scale.title, flat_title_font) / 2;
    at[side] =
        std::max(page.remaining().min[side] + half, std::min(at[side], area.max[side] - half));
    const Text title =
        placed(scale.title, at, anchor::centre, flat_title_font, page.style().ink, side == 1);
    if (page.reserve(title.box())) page.add(title);
  }
}

}  // namespace dim3viz
