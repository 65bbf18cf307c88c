#include "raster/pick.h"

#include <ranges>

#include "raster/host_resources.h"
#include "raster/volume_shader.h"

namespace dim3viz {
namespace {

std::optional<Pick> pick_cell(CellKind kind, const Thread& index, glm::dvec3 position) {
  if (kind == CellKind::absent) return std::nullopt;
  return Pick{.position = position,
              .thread = kind == CellKind::thread ? std::optional(index) : std::nullopt};
}

std::optional<Pick> pick_in(const Mosaic& mosaic, glm::vec2 point) {
  const auto element = mosaic.element_at ? mosaic.element_at(point) : std::nullopt;
  return element ? std::optional(Pick{.element = element}) : std::nullopt;
}

std::optional<Pick> pick_in(const Lattice& lattice, glm::vec2 point) {
  const Lattice::Cell cell = lattice.cell_at(point);
  return pick_cell(
      cell.kind, cell.index,
      {lattice.rulers[0].to_position(point.x), lattice.rulers[1].to_position(point.y), 0});
}

std::optional<Pick> pick_in(const Solid& solid, glm::vec2 point) {
  const Solid::Hit hit = solid.cell_at(point);
  return pick_cell(hit.kind, hit.index,
                   solid.projection.unproject(point) + solid.projection.forward * hit.distance);
}

std::optional<Pick> pick_in(const VolumePicture& picture, glm::vec2 point) {
  Tables tables;
  const VolumeShader shader = prepare(picture, {}, tables);
  VolumeShader::Ray ray = shader.ray_at(point - 0.5F);
  shader.trace(ray, HostResources(tables, picture.voxels.get()));
  if (!ray.has_surface) return std::nullopt;
  const VolumeLook& look = picture.look;
  const Dim3 voxel = min(shader.voxel_at(ray.surface), picture.voxels->size - 1U);
  return Pick{.position = glm::dvec3(ray.surface) * look.spacing,
              .thread = thread_for(look.launch, look.mapping, voxel),
              .voxel = voxel};
}

}  // namespace

std::optional<Pick> pick(const Figure& figure, glm::vec2 point) {
  for (const Figure::Item& item : figure.items | std::views::reverse) {
    if (!item.clip.contains(point)) continue;
    const auto found = std::visit(
        [&](const auto& primitive) -> std::optional<Pick> {
          if constexpr (requires { pick_in(primitive, point); }) return pick_in(primitive, point);
          return std::nullopt;
        },
        item.primitive);
    if (found) return found;
  }
  return std::nullopt;
}

}  // namespace dim3viz
