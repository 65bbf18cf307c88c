#include <fmt/format.h>

#include "figure/crop.h"
#include "launch/notation.h"
#include "views/layout/enlargement.h"
#include "views/layout/layout_view.h"
#include "views/layout/solid_arrangement.h"
#include "views/layout/solid_labels.h"
#include "views/layout/solid_reveal.h"
#include "views/parts/box_axes.h"
#include "views/parts/colours.h"
#include "views/parts/framing.h"

namespace dim3viz {
namespace {

std::array<BoxAxis, 3> block_axes_of(const Solid& solid, const Launch& launch) {
  std::array<BoxAxis, 3> axes;
  for (int a = 0; a < 3; ++a) {
    const SolidAxis& axis = solid.axes[a];
    axes[a] = {fmt::format("blockIdx.{}", axis_name(a)), axis.cells * double{axis.cell_pitch} / 2,
               axis.block_pitch, launch.grid[a]};
  }
  return axes;
}

std::array<BoxAxis, 3> thread_axes_of(const Solid& solid, const Launch& launch, Dim3 block) {
  const glm::dvec3 first = solid.bounds_of(block, Dim3(0), Dim3(0)).centre();
  std::array<BoxAxis, 3> axes;
  for (int a = 0; a < 3; ++a) {
    axes[a] = {fmt::format("threadIdx.{}", axis_name(a)), first[a], solid.axes[a].cell_pitch,
               launch.block[a]};
  }
  return axes;
}

/// The selection and the callouts' threads, in or out of the `enlarged` block.
std::vector<SolidTarget> targets_of(const Subject& subject, const std::optional<Dim3>& enlarged,
                                    bool inside) {
  std::vector<SolidTarget> targets;
  if (subject.selected) targets.push_back({*subject.selected, SolidTarget::Kind::selection});
  for (const Callout& callout : subject.scene.words.callouts) {
    const auto* thread = std::get_if<Thread>(&callout.target);
    if (thread != nullptr && contains(subject.launch, *thread)) targets.push_back({*thread});
  }
  std::erase_if(targets, [&](const SolidTarget& target) {
    return (target.thread.block == enlarged) != inside;
  });
  if (enlarged && !inside) targets.push_back({{*enlarged, Dim3(0)}, SolidTarget::Kind::block});
  return targets;
}

Grain grain_of(const Solid& solid, const Launch& launch) {
  const double scale = solid.projection.scale;
  Grain grain{.thread = scale, .block = 1e9, .slice = 1e9};
  for (int a = 0; a < 3; ++a) {
    if (launch.grid[a] > 1) grain.block = std::min(grain.block, solid.axes[a].block_pitch * scale);
  }
  return grain;
}

/// The proportions of a box on the page. They do not follow the camera, so that the two halves keep
/// their places while it turns.
glm::dvec2 usual_outline(glm::dvec3 size) {
  return {0.87 * size.x + 0.5 * size.z, 0.19 * size.x + 0.93 * size.y + 0.32 * size.z};
}

/// One block of `solid`, which is still whole, as large as `area` allows.
Solid enlarged_solid(Page& page, const Subject& subject, const Solid& solid, Dim3 block,
                     const Box& area) {
  Solid alone = part_of(solid, block, Dim3(0), solid.cells.size - 1U);
  const Camera camera{.yaw = subject.scene.camera.yaw, .pitch = subject.scene.camera.pitch};
  const Stage stage{.area = area,
                    .margin = min(glm::vec2(70, 48), area.size() / 5.0F),
                    .upright = Upright::y_down,
                    .shown = alone.bounds,
                    .max_scale = 270};
  Projection projection = frame(camera, stage).projection;
  projection.scale = page.least("enlarged cube", projection.scale);
  look_at(alone, projection);
  alone.colouring =
      make_colouring(subject.scene.colour, subject.launch, launch_alike(page, subject.scene));
  return alone;
}

void add_solid_joins(Page& page, const Solid& grid, const Solid& alone, Dim3 block,
                     const Box& grid_area) {
  const Bounds bounds = whole_block(grid, block);
  if (!grid_area.contains(grid.projection.project(bounds.centre()))) return;
  std::array<glm::vec2, 8> small{}, large{};
  for (unsigned corner = 0; corner < 8; ++corner) {
    small.at(corner) = grid.projection.project(bounds.corner(corner));
    large.at(corner) = alone.projection.project(alone.bounds.corner(corner));
  }
  add_box_edges(page, grid.projection, bounds, Edges::near, page.style().ink, 2, grid_area);
  add_joining_lines(page, small, large, page.remaining());
}

/// Returns the legend's note on the threads' numbers.
std::string add_labels(Page& page, const Subject& subject, const Revealed& revealed,
                       const Box& area, bool threads) {
  std::string note;
  for (const Solid& solid : revealed.solids) {
    const std::string own = threads ? add_cube_labels(page, subject, solid, area) : "";
    if (note.empty()) note = own;
    if (own.empty() && subject.scene.labels != Labels::none)
      add_block_labels(page, subject.launch, solid, area);
  }
  return note;
}

/// Draws the enlarged block, and takes over the callouts on its threads.
void add_enlarged_solid(Page& page, const Subject& subject, const Solid& alone, Dim3 block,
                        const Box& area, LayoutPicture& picture) {
  const Revealed revealed = add_revealed(page, alone, targets_of(subject, block, true), area);
  const Box outline = box_around(alone.projection, alone.hull, area);
  const Text name = placed("block " + tuple(block, subject.launch.dimensions()),
                           {outline.centre().x, outline.min.y - 20}, anchor::centre,
                           {22, Face::bold}, page.style().ink);
  page.erase_text_under(name.box());
  page.reserve(name.box());
  page.add(name);
  picture.note = add_cube_labels(page, subject, revealed.solids.front(), area);
  if (!shows_thread_indices(picture))
    add_box_axes(page, alone.projection, alone.hull, thread_axes_of(alone, subject.launch, block),
                 area.grown(glm::vec2(22, 8)));

  picture.colouring = alone.colouring;
  picture.viewport.area = page.remaining();
  if (picture.ghosts.empty()) picture.ghosts = revealed.key;
  page.locate_thread = [revealed, block, launch = subject.launch,
                        in_grid = page.locate_thread](const Thread& thread) {
    return contains(launch, thread) && thread.block == block ? revealed.point_of(thread)
                                                             : in_grid(thread);
  };
}

}  // namespace

LayoutPicture add_solid_layout(Page& page, const Subject& subject) {
  const Launch& launch = subject.launch;
  const Scene& scene = subject.scene;
  Solid solid = arrange_solid(subject);
  solid.unused_colour = unused_lane_colour(page.style(), true);
  solid.mark_colour = page.style().ink;
  Stage stage{.area = page.remaining(),
              .margin = {page.narrow() ? 70 : 150, 34},
              .upright = Upright::y_down,
              .extent = kept_bounds(solid).high};
  if (const auto& selected = subject.selected) {
    stage.block = whole_block(solid, selected->block);
    stage.thread = solid.bounds_of(selected->block, selected->thread, selected->thread);
    solid.marked = *selected;
    solid.has_mark = true;
  }
  const auto enlarged = enlarged_block(subject);
  Halves halves;
  Solid alone;
  if (enlarged) {
    halves = split_for_enlargement(stage.area, usual_outline(stage.extent),
                                   usual_outline(whole_block(solid, *enlarged).size()));
    alone = enlarged_solid(page, subject, solid, *enlarged, halves.block);
    stage.area = halves.grid;
    stage.margin = min(glm::vec2(56, 34), stage.area.size() / 5.0F);
  }
  stage.cut = cut_away(solid, subject);
  stage.shown = kept_bounds(solid);
  if (enlarged) keep_smaller(stage, alone.projection.scale);
  LayoutPicture picture{.same_scale = share_scale(page, scene.camera, stage)};
  picture.viewport = frame(scene.camera, stage);
  look_at(solid, picture.viewport.projection);

  const Grain grain = grain_of(solid, launch);
  if (grain.block < 2.5) {
    // Blocks this small are specks, and their unused lanes would only add noise.
    solid.cells.threads = solid.cells.lanes = static_cast<unsigned>(product(solid.cells.size));
  }
  solid.colouring = picture.colouring = grid_colouring(page, subject, grain);

  const Box area = stage.area;
  add_box_edges(page, solid.projection, solid.bounds, Edges::far,
                mix(page.style().rule, page.style().background, 0.4F), 1, area);
  const Revealed revealed = add_revealed(page, solid, targets_of(subject, enlarged, false), area);
  picture.ghosts = revealed.key;
  page.locate_thread = [revealed, launch, area](const Thread& t) -> std::optional<glm::vec2> {
    if (!contains(launch, t) || !area.contains(revealed.point_of(t))) return std::nullopt;
    return revealed.point_of(t);
  };
  if (enlarged) add_solid_joins(page, solid, alone, *enlarged, area);
  add_box_axes(page, solid.projection, solid.hull,
               launch.blocks() == 1 && !enlarged ? thread_axes_of(solid, launch, Dim3(0))
                                                 : block_axes_of(solid, launch),
               area.grown(glm::vec2(16, 8)));
  picture.note = add_labels(page, subject, revealed, area, !enlarged);
  if (enlarged) add_enlarged_solid(page, subject, alone, *enlarged, halves.block, picture);
  return picture;
}

}  // namespace dim3viz
