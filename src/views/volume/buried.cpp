#include "views/volume/buried.h"

#include "views/mapping/territory.h"
#include "views/volume/look.h"

namespace dim3viz {
namespace {

bool holds_point(const Bounds& bounds, glm::dvec3 point) {
  return all(greaterThan(point, bounds.low)) && all(lessThan(point, bounds.high));
}

/// Whether any voxel that is not clear lies between this one and the camera.
bool is_buried(const VolumePicture& picture, Dim3 voxel) {
  const VolumeLook& look = picture.look;
  const Voxels& voxels = *picture.voxels;
  const glm::dvec3 step = -normalize(look.projection.forward / look.spacing);
  const Bounds data = overlap(look.shown, {{0, 0, 0}, voxels.size});
  // A voxel of a surface is not hidden by its neighbours.
  for (glm::dvec3 at = glm::dvec3(voxel) + 0.5 + 2.0 * step; holds_point(data, at); at += step) {
    const float texel = voxels.at(linear<std::size_t>(Dim3(at), voxels.size));
    if (!holds_point(look.hole, at) && texel * voxels.scale + voxels.offset > look.threshold)
      return true;
  }
  return false;
}

/// The voxels around one, up to its own side along the axis that most nearly faces the camera.
Bounds backing_of(const VolumeLook& look, Dim3 voxel) {
  constexpr double ring = 18;
  const glm::dvec3 reach = ceil(ring / look.projection.scale / look.spacing);
  Bounds around{glm::dvec3(voxel) - reach, glm::dvec3(voxel) + 1.0 + reach};
  const int face = main_axis(look.projection.forward);
  if (look.projection.forward[face] > 0) {
    around.low[face] = voxel[face];
  } else {
    around.high[face] = voxel[face] + 1.0;
  }
  return around;
}

}  // namespace

std::vector<Dim3> callout_voxels(const Subject& subject) {
  std::vector<Dim3> voxels;
  for (const Callout& callout : subject.scene.words.callouts) {
    std::optional<Size3> element;
    if (const auto* thread = std::get_if<Thread>(&callout.target); thread == nullptr) {
      element = std::get<Size3>(callout.target);
    } else if (!needs_of(subject.scene).run) {
      element = Territory(subject, style_of(subject.scene.theme)).element_of(*thread);
    }
    if (element && all(lessThan(*element, Size3(subject.volume->voxels->size))))
      voxels.emplace_back(*element);
  }
  return voxels;
}

std::optional<Bounds> notch_for(const VolumePicture& picture, const std::vector<Dim3>& voxels) {
  const VolumeLook& look = picture.look;
  // Nothing hides anything in the other techniques.
  if (look.technique != Technique::lit && look.technique != Technique::isosurface)
    return std::nullopt;
  const glm::bvec3 low_is_near = greaterThan(look.projection.forward, glm::dvec3(0));
  const int face = main_axis(look.projection.forward);
  std::optional<Bounds> notch;
  for (const Dim3 voxel : voxels) {
    if (!is_buried(picture, voxel)) continue;
    Bounds behind = backing_of(look, voxel);
    std::swap(behind.low[face], behind.high[face]);
    const Bounds own = overlap(look.shown, {mix(behind.low, look.shown.low, low_is_near),
                                            mix(look.shown.high, behind.high, low_is_near)});
    notch = notch ? Bounds{min(notch->low, own.low), max(notch->high, own.high)} : own;
  }
  return notch;
}

void add_lost_voxels(Page& page, const VolumePicture& picture, const std::vector<Dim3>& voxels,
                     const Box& area) {
  const VolumeLook& look = picture.look;
  if (look.technique == Technique::steps) return;
  for (const Dim3 voxel : voxels) {
    const glm::dvec3 centre = glm::dvec3(voxel) + 0.5;
    if (holds_point(look.shown, centre) && !holds_point(look.hole, centre)) continue;
    VolumePicture piece = picture;
    piece.look.shown = overlap(backing_of(look, voxel), {{0, 0, 0}, picture.voxels->size});
    piece.look.hole = {};
    page.add(piece, area);
    add_box_edges(page, look.projection, scaled(piece.look.shown, look.spacing), Edges::near,
                  page.style().ink, 1.2F, area);
  }
}

}  // namespace dim3viz
