#include "views/layout/solid_arrangement.h"

#include <cmath>

namespace dim3viz {
namespace {

/// The cut takes away the sides that first face the camera: right, top and front.
bool cuts_from_end(int axis) { return axis == 0; }

/// To sixty-fourths of a cube. Sums of these are exact in a double, however large the grid.
float snapped_length(double length) { return static_cast<float>(std::round(length * 64) / 64); }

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

}  // namespace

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

void look_at(Solid& solid, const Projection& projection) {
  solid.projection = projection;
  close_fine_gaps(solid);
  stretch_thin_axes(solid);
  solid.aim();
}

Solid part_of(Solid solid, Dim3 block, Dim3 first, Dim3 last) {
  for (int a = 0; a < 3; ++a) {
    SolidAxis& axis = solid.axes[a];
    axis.first = std::int64_t{block[a]} * axis.cells + first[a];
    axis.last = std::int64_t{block[a]} * axis.cells + last[a];
  }
  solid.bounds = solid.hull = kept_bounds(solid);
  solid.aim();
  return solid;
}

Bounds whole_block(const Solid& solid, Dim3 block) {
  return solid.bounds_of(block, Dim3(0), solid.cells.size - 1U);
}

glm::dvec3 face_centre(const Solid& solid, const Bounds& box, int face) {
  glm::dvec3 centre = box.centre();
  centre[face] = solid.projection.forward[face] > 0 ? box.low[face] : box.high[face];
  return centre;
}

}  // namespace dim3viz
