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

}  // namespace

LayoutPicture add_flat_layout(Page& page, const Subject& subject) {
  Lattice lattice = arrange_flat(subject.launch, subject.scene.unused_lanes);
  Stage stage{.area = page.remaining(),
              .extent = {lattice.rulers[0].extent(), lattice.rulers[1].extent(), 1}};
  stage.area.min += flat_axes_margin(lattice, subject.launch);
  stage.shown.high = stage.extent;
  if (subject.selected) {
    stage.block = lattice.bounds(*subject.selected, block_depth);
    stage.thread = lattice.bounds(*subject.selected, thread_depth);
  }
  const Viewport viewport = frame(subject.scene.camera, stage);
  const Projection& p = viewport.projection;
  for (int side = 0; side < 2; ++side) {
    Ruler& ruler = lattice.rulers[side];
    ruler.target = p.target[side];
    ruler.centre = p.centre[side];
    // A grid that is millions of times longer than it is wide is stretched, or it would vanish.
    ruler.scale = std::max(p.scale, 6 / ruler.extent());
  }

  const Grain grain{.thread = p.scale,
                    .block = grain_at(lattice, block_depth),
                    .slice = grain_at(lattice, grid_panel_depth)};
  lattice.colouring =
      make_colouring(visible_quantity(subject.scene.colour, subject.launch, grain), subject.launch);
  lattice.block_colour = page.style().surface;
  lattice.unused_colour = unused_lane_colour(page.style(), false);

  page.add(lattice, stage.area);
  page.locate_thread = [lattice, launch = subject.launch, area = stage.area](const Thread& thread) {
    return contains(launch, thread)
               ? std::optional(lattice.box(thread, thread_depth, area).centre())
               : std::nullopt;
  };
  if (subject.selected) add_selection(page, lattice, *subject.selected, stage.area);
  add_flat_axes(page, lattice, subject.launch, stage.area);
  return {viewport, lattice.colouring, add_flat_labels(page, subject, lattice, stage.area)};
}

}  // namespace dim3viz
