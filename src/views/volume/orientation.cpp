#include "views/volume/orientation.h"

namespace dim3viz {
namespace {

Bounds turned(const Bounds& box, const glm::dmat3& axes) {
  const glm::dvec3 centre = axes * box.centre();
  const glm::dvec3 half = glm::dmat3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * box.size() / 2.0;
  return {centre - half, centre + half};
}

}  // namespace

Viewport frame_turned(Camera camera, const Stage& stage, const glm::dmat3& axes) {
  Stage upright = stage;
  upright.extent = turned({{0, 0, 0}, stage.extent}, axes).size();
  upright.shown = turned(stage.shown, axes);
  if (stage.block) upright.block = turned(*stage.block, axes);
  if (stage.thread) upright.thread = turned(*stage.thread, axes);
  camera.centre = axes * (camera.centre * stage.extent) / upright.extent;

  Viewport viewport = frame(camera, upright);
  Projection& p = viewport.projection;
  for (glm::dvec3* v : {&p.target, &p.right, &p.down, &p.forward}) *v = transpose(axes) * *v;
  viewport.extent = stage.extent;
  return viewport;
}

Bounds voxels_shown(const Scene& scene, const LoadedVolume& volume) {
  const glm::dvec3 size = volume.voxels->size;
  Bounds shown{round(scene.volume.clip_from * size), round(scene.volume.clip_to * size)};
  // The cut takes whole voxels from the sides that first face the camera: right, front and top.
  constexpr glm::dvec3 near_side(1, -1, 1);
  for (int a = 0; a < 3; ++a) {
    const double removed = std::round(scene.camera.cut[a] * size[a]);
    const int along = main_axis(volume.axes[a]);
    if (volume.axes[a][along] * near_side[along] > 0) {
      shown.high[a] = std::min(shown.high[a], size[a] - removed);
    } else {
      shown.low[a] = std::max(shown.low[a], removed);
    }
  }
  shown.low = min(shown.low, size - 1.0);
  shown.high = max(shown.high, shown.low + 1.0);
  return shown;
}

std::string anatomical_letter(const LoadedVolume& volume, glm::dvec3 direction) {
  const glm::dvec3 seen = volume.axes * direction;
  const int axis = main_axis(seen);
  return {(seen[axis] > 0 ? "LPS" : "RAI")[axis]};
}

void add_compass(Page& page, const LoadedVolume& volume, const Projection& projection,
                 const Box& area) {
  constexpr float arm = 24, room = 44;
  const Box box{area.min, area.min + 2 * room};
  if (!volume.oriented || area.size().x < 6 * room || !area.contains(box)) return;
  for (const glm::dvec3 seen : {glm::dvec3(0, 0, 1), {-1, 0, 0}, {0, -1, 0}}) {
    const glm::dvec3 direction = transpose(volume.axes) * seen;
    const glm::vec2 along(dot(direction, projection.right), dot(direction, projection.down));
    if (length(along) < 0.2F) continue;
    const glm::vec2 tip = box.centre() + along * arm;
    page.add(Path{{box.centre(), tip}, page.style().muted, 2});
    page.add_if_clear(placed(anatomical_letter(volume, direction), tip + normalize(along) * 11.0F,
                             anchor::centre, {15, Face::bold}, page.style().muted),
                      area);
  }
}

}  // namespace dim3viz
