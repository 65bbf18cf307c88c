#include <fmt/format.h>

#include <cmath>

#include "views/layout/layout_view.h"
#include "views/layout/solid_labels.h"
#include "views/parts/box_axes.h"
#include "views/parts/colours.h"
#include "views/parts/framing.h"

namespace dim3viz {
namespace {

/// The cut takes away the sides that first face the camera: right, top and front.
bool cuts_from_end(int axis) { return axis == 0; }

/// To sixty-fourths of a cube. Sums of these are exact in a double, however large the grid.
float snapped_length(double length) { return static_cast<float>(std::round(length * 64) / 64); }

Solid arrange_solid(const Subject& subject) {
  const Launch& launch = subject.launch;
  const double explode = subject.scene.explode;
  Solid solid{.cells = BlockCells(launch, subject.scene.unused_lanes)};
  const glm::dvec3 size(solid.cells.size);
  const double largest_face = std::max({size.x * size.y, size.x * size.z, size.y * size.z});
  const float cell_pitch = snapped_length(1 + std::max(0.0, explode - 0.5) * 2.4);
  const float gap = snapped_length(explode * (0.6 + std::sqrt(largest_face)) * cell_pitch);
  for (int a = 0; a < 3; ++a) {
    const unsigned cells = solid.cells.size[a];
    solid.axes[a] = {.cells = cells,
                     .cell_pitch = cell_pitch,
                     .block_pitch = static_cast<float>(cells) * cell_pitch + gap,
                     .margin = (cell_pitch - 1) / 2,
                     .last = std::int64_t{launch.grid[a]} * cells - 1};
  }
  return solid;
}

Bounds kept_bounds(const Solid& solid) {
  Bounds bounds;
  for (int a = 0; a < 3; ++a) {
    const SolidAxis& axis = solid.axes[a];
    bounds.low[a] = axis.cell_start(axis.first) + axis.margin;
    bounds.high[a] = axis.cell_start(axis.last) + (axis.cell_pitch - axis.margin);
  }
  return bounds;
}

/// Cuts as the camera says or, when it follows the selection, just enough to lay that bare.
/// Returns the fractions that were cut.
glm::dvec3 cut_away(Solid& solid, const Subject& subject) {
  const Camera& camera = subject.scene.camera;
  glm::dvec3 fractions = camera.cut;
  for (int a = 0; a < 3; ++a) {
    SolidAxis& axis = solid.axes[a];
    const auto count = static_cast<double>(axis.last + 1);
    std::int64_t removed = std::min<std::int64_t>(std::llround(camera.cut[a] * count), axis.last);
    if (subject.selected && (camera.focus == Focus::block || camera.focus == Focus::thread)) {
      const unsigned edge = cuts_from_end(a) ? axis.cells - 1 : 0;
      const std::int64_t cell =
          std::int64_t{subject.selected->block[a]} * axis.cells +
          (camera.focus == Focus::thread ? subject.selected->thread[a] : edge);
      removed = cuts_from_end(a) ? axis.last - cell : cell;
      fractions[a] = static_cast<double>(removed) / count;
    }
    if (cuts_from_end(a))
      axis.last -= removed;
    else
      axis.first = removed;
  }
  return fractions;
}

void close_fine_gaps(Solid& solid) {
  const double scale = solid.projection.scale;
  for (SolidAxis& axis : solid.axes) {
    const float gap = axis.block_pitch - static_cast<float>(axis.cells) * axis.cell_pitch;
    axis.margin *= static_cast<float>(glm::smoothstep(1.5, 4.0, scale));
    axis.overhang =
        gap / 2 * static_cast<float>(1 - glm::smoothstep(2.5, 7.0, axis.block_pitch * scale));
  }
  solid.bounds = kept_bounds(solid);
}

/// A grid can be 30,000 times longer than it is wide, and would fall between the pixels.
void stretch_thin_axes(Solid& solid) {
  const glm::dvec3 extra = max(6 / solid.projection.scale - solid.bounds.size(), 0.0);
  solid.hull = {solid.bounds.low - extra / 2.0, solid.bounds.high + extra / 2.0};
}

std::array<BoxAxis, 3> axes_of(const Solid& solid, const Launch& launch) {
  std::array<BoxAxis, 3> axes;
  for (int a = 0; a < 3; ++a) {
    const SolidAxis& axis = solid.axes[a];
    axes[a] = launch.blocks() == 1 ? BoxAxis{fmt::format("threadIdx.{}", axis_name(a)),
                                             axis.cell_pitch / 2, axis.cell_pitch, launch.block[a]}
                                   : BoxAxis{fmt::format("blockIdx.{}", axis_name(a)),
                                             axis.cells * double{axis.cell_pitch} / 2,
                                             axis.block_pitch, launch.grid[a]};
  }
  return axes;
}

}  // namespace

LayoutPicture add_solid_layout(Page& page, const Subject& subject) {
  const Launch& launch = subject.launch;
  Solid solid = arrange_solid(subject);
  Stage stage{.area = page.remaining(),
              .margin = {page.narrow() ? 70 : 150, 34},
              .upright = Upright::y_down,
              .extent = kept_bounds(solid).high};
  stage.cut = cut_away(solid, subject);
  stage.shown = kept_bounds(solid);
  if (const auto& selected = subject.selected) {
    stage.block = solid.bounds_of(selected->block, Dim3(0), solid.cells.size - 1U);
    stage.thread = solid.bounds_of(selected->block, selected->thread, selected->thread);
    solid.marked = *selected;
    solid.has_mark = true;
  }
  const Viewport viewport = frame(subject.scene.camera, stage);
  solid.projection = viewport.projection;
  close_fine_gaps(solid);
  stretch_thin_axes(solid);
  solid.aim();

  const double scale = solid.projection.scale;
  Grain grain{.thread = scale, .block = 1e9, .slice = 1e9};
  for (int a = 0; a < 3; ++a) {
    if (launch.grid[a] > 1) grain.block = std::min(grain.block, solid.axes[a].block_pitch * scale);
  }
  if (grain.block < 2.5) {
    // Blocks this small are specks, and their unused lanes would only add noise.
    solid.cells.threads = solid.cells.lanes = static_cast<unsigned>(product(solid.cells.size));
  }
  solid.colouring = make_colouring(visible_quantity(subject.scene.colour, launch, grain), launch);
  solid.unused_colour = unused_lane_colour(page.style(), true);
  solid.mark_colour = page.style().ink;

  add_box_edges(page, solid.projection, solid.bounds, Edges::far,
                mix(page.style().rule, page.style().background, 0.4F), 1, stage.area);
  page.add(solid, stage.area);
  page.locate_thread = [solid, launch](const Thread& t) {
    const glm::dvec2 point =
        solid.projection.project(solid.bounds_of(t.block, t.thread, t.thread).centre());
    return contains(launch, t) ? std::optional(glm::vec2(point)) : std::nullopt;
  };
  add_box_axes(page, solid.projection, solid.hull, axes_of(solid, launch),
               stage.area.grown(glm::vec2(16, 8)));
  return {viewport, solid.colouring, add_solid_labels(page, subject, solid, stage.area)};
}

}  // namespace dim3viz
