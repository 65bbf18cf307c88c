#include "views/layout/enlargement.h"
#include "views/layout/flat_arrangement.h"
#include "views/layout/flat_axes.h"
#include "views/layout/flat_labels.h"
#include "views/layout/layout_view.h"
#include "views/parts/colours.h"
#include "views/parts/framing.h"

namespace dim3viz {
namespace {

/// The smallest distance on the page between neighbours at `depth`, along axes that have several.
double grain_at(const Lattice& lattice, Depth depth) {
  double smallest = 1e9;
  for (const Ruler& ruler : lattice.rulers) {
    const Level& level = ruler.levels[depth];
    if (level.count > 1 || ruler.levels[grid_panel_depth].count > 1)
      smallest = std::min(smallest, level.pitch * ruler.scale);
  }
  return smallest;
}

void add_selection(Page& page, const Lattice& lattice, const Thread& selected, const Box& area) {
  const Box block = lattice.box(selected, block_depth, area);
  const Box thread = lattice.box(selected, thread_depth, area);
  const Box clip = area.grown(4);
  if (thread.size().x >= 5) {
    page.add(Rect{.box = block, .colour = page.style().ink, .stroke = 1.5F}, clip);
    page.add_highlight(thread.grown(1), 2.5F, clip);
  } else {
    page.add_highlight(block.grown(max(glm::vec2(0), 4.0F - block.size() / 2.0F)), 2, clip);
  }
}

void aim_rulers(Lattice& lattice, const Projection& p) {
  for (int side = 0; side < 2; ++side) {
    Ruler& ruler = lattice.rulers[side];
    ruler.target = p.target[side];
    ruler.centre = p.centre[side];
    // A grid that is millions of times longer than it is wide is stretched, or it would vanish.
    ruler.scale = std::max(p.scale, 6 / ruler.extent());
  }
}

/// The lattice, magnified until one block fills `area`.
Lattice enlarged_lattice(Page& page, const Subject& subject, Lattice lattice, Dim3 block,
                         Box area) {
  area.min = min(area.min + glm::vec2(50, 48), area.centre());
  const Stage stage{.area = area,
                    .margin = {2, 2},
                    .shown = lattice.bounds({block, Dim3(0)}, block_depth),
                    .max_scale = 270};
  Projection projection = frame({}, stage).projection;
  projection.scale = page.least("enlarged cell", projection.scale);
  aim_rulers(lattice, projection);
  lattice.colouring =
      make_colouring(subject.scene.colour, subject.launch, launch_alike(page, subject.scene));
  return lattice;
}

/// Draws the enlarged block, and takes over the callouts on its threads.
void add_enlarged_lattice(Page& page, const Subject& subject, const Lattice& grid,
                          const Lattice& alone, Dim3 block, LayoutPicture& picture) {
  const Box grid_area = picture.viewport.area, whole = page.remaining();
  const Box small = grid.box({block, Dim3(0)}, block_depth, grid_area),
            large = alone.box({block, Dim3(0)}, block_depth, whole);
  if (grid_area.contains(small.centre())) {
    // From the side that faces the enlargement.
    const int across = large.min.y > grid_area.max.y ? 1 : 0;
    Box from = small, to = large;
    from.min[across] = from.max[across];
    to.max[across] = to.min[across];
    add_joining_lines(page, std::array{from.min, from.max}, std::array{to.min, to.max}, whole);
    page.add_highlight(small.grown(max(glm::vec2(0), 4.0F - small.size() / 2.0F)), 2,
                       grid_area.grown(4));
  }
  add_block_names(page, subject.launch, grid, grid_area);
  page.add(alone, large);
  page.add(Rect{.box = large, .colour = page.style().ink, .stroke = 2});
  if (subject.selected) add_selection(page, alone, *subject.selected, large);
  picture.note = add_flat_labels(page, subject, alone, large.grown(-0.5F));
  if (!shows_thread_indices(picture))
    add_flat_axes(page, alone, subject.launch, large.grown(-0.5F));
  picture.colouring = alone.colouring;
  picture.viewport.area = whole;
  page.locate_thread = [alone, block, large, launch = subject.launch,
                        in_grid = page.locate_thread](const Thread& thread) {
    return contains(launch, thread) && thread.block == block
               ? alone.box(thread, thread_depth, large).centre()
               : in_grid(thread);
  };
}

}  // namespace

LayoutPicture add_flat_layout(Page& page, const Subject& subject) {
  const Launch& launch = subject.launch;
  const auto enlarged = enlarged_block(subject);
  Lattice lattice = arrange_flat(launch, subject.scene.unused_lanes, enlarged.has_value());
  lattice.block_colour = page.style().surface;
  lattice.unused_colour = unused_lane_colour(page.style(), false);
  Stage stage{.area = page.remaining(),
              .extent = {lattice.rulers[0].extent(), lattice.rulers[1].extent(), 1}};
  stage.shown.high = stage.extent;
  if (subject.selected) {
    stage.block = lattice.bounds(*subject.selected, block_depth);
    stage.thread = lattice.bounds(*subject.selected, thread_depth);
  }

  Lattice alone;
  if (enlarged) {
    const Halves halves =
        split_for_enlargement(stage.area, stage.extent, lattice.bounds({}, block_depth).size());
    alone = enlarged_lattice(page, subject, lattice, *enlarged, halves.block);
    stage.area = halves.grid;
  }
  stage.area.min = min(stage.area.min + flat_axes_margin(lattice, launch), stage.area.max - 10.0F);
  if (enlarged) keep_smaller(stage, alone.rulers[0].scale);
  LayoutPicture picture{.same_scale = share_scale(page, subject.scene.camera, stage)};
  picture.viewport = frame(subject.scene.camera, stage);
  aim_rulers(lattice, picture.viewport.projection);

  const Grain grain{.thread = picture.viewport.projection.scale,
                    .block = grain_at(lattice, block_depth),
                    .slice = grain_at(lattice, grid_panel_depth)};
  lattice.colouring = picture.colouring = grid_colouring(page, subject, grain);

  const Box area = stage.area;
  page.add(lattice, area);
  page.locate_thread = [lattice, launch, area](const Thread& t) -> std::optional<glm::vec2> {
    if (!contains(launch, t)) return std::nullopt;
    const glm::vec2 point = lattice.box(t, thread_depth, area).centre();
    return area.contains(point) ? std::optional(point) : std::nullopt;
  };
  if (subject.selected && !enlarged) add_selection(page, lattice, *subject.selected, area);
  add_flat_axes(page, lattice, launch, area);
  if (enlarged) {
    add_enlarged_lattice(page, subject, lattice, alone, *enlarged, picture);
  } else {
    picture.note = add_flat_labels(page, subject, lattice, area);
  }
  return picture;
}

}  // namespace dim3viz
