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

std::optional<glm::vec3> seen_at(const VolumePicture& picture, glm::vec2 point) {
  Tables tables;
  const VolumeShader shader{aim(picture, {}, tables)};
  const glm::vec3 origin = shader.rays.origin(point - 0.5F);
  if (picture.look.technique == Technique::slice) {
    const glm::vec3 position = SliceShader{shader}.position(origin);
    return shader.data.contains(position) ? std::optional(position) : std::nullopt;
  }
  const Sighting<float> seen =
      shader.look_along(origin, 0.5F, HostResources(tables, picture.voxels.get(), shader.sight));
  return seen.has_surface() ? std::optional(seen.surface) : std::nullopt;
}

std::optional<Pick> pick_in(const VolumePicture& picture, glm::vec2 point) {
  const auto position = picture.look.backdrop ? std::nullopt : seen_at(picture, point);
  if (!position) return std::nullopt;
  const VolumeLook& look = picture.look;
  const Dim3 voxel = min(Dim3(clamp(glm::dvec3(*position), look.shown.low, look.shown.high - 0.5)),
                         picture.voxels->size - 1U);
  Pick found{.position = glm::dvec3(*position) * look.spacing, .voxel = voxel};
  if (const auto taker = look.owners.taker(voxel); taker.exists) found.thread = taker.thread;
  return found;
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
