#include <algorithm>
#include <map>
#include <utility>
#include "export/cell_shapes.h"

namespace dim3viz {
namespace {

/// The faces that rays find. So only what shows is listed, however large the launch.
std::vector<Solid::Hit> visible_faces(const Solid& solid, const Box& clip) {
  constexpr float spacing = 0.7F;
  std::map<std::array<unsigned, 7>, Solid::Hit> faces;
  const glm::ivec2 looks(clip.size() / spacing);
  for (int y = 0; y <= looks.y && faces.size() <= Drawing::most_shapes; ++y) {
    std::array<unsigned, 7> last{~0U};
    for (int x = 0; x <= looks.x; ++x) {
      const Solid::Hit hit = solid.cell_at(clip.min + glm::vec2(x, y) * spacing);
      const auto& [b, t] = hit.index;
      const std::array key{b.x, b.y, b.z, t.x, t.y, t.z, static_cast<unsigned>(hit.face)};
      if (hit.kind != CellKind::absent && std::exchange(last, key) != key)
        faces.try_emplace(key, hit);
    }
  }
  std::vector<Solid::Hit> hits;
  hits.reserve(faces.size());
  for (const auto& [key, hit] : faces) hits.push_back(hit);
  return hits;
}

Bounds cube_of(const Solid& solid, const Thread& thread) {
  Bounds cube = solid.bounds_of(thread.block, thread.thread, thread.thread);
  for (int a = 0; a < 3; ++a) {
    if (thread.thread[a] == 0) cube.low[a] -= solid.axes[a].overhang;
    if (thread.thread[a] + 1 == solid.axes[a].cells) cube.high[a] += solid.axes[a].overhang;
  }
  return {max(cube.low, solid.bounds.low), min(cube.high, solid.bounds.high)};
}

Quad quad_of(const SolidShader& shader, Solid::Hit hit) {
  const Solid& solid = shader.solid;
  const Bounds cube = cube_of(solid, hit.index);
  const auto bit = [&](int offset) { return 1U << static_cast<unsigned>((hit.face + offset) % 3); };
  const unsigned side = solid.projection.forward[hit.face] > 0 ? 0 : bit(0);
  Quad quad;
  std::ranges::transform(std::array{0U, bit(1), bit(1) | bit(2), bit(2)}, quad.corners.begin(),
                         [&](unsigned corner) {
                           return glm::vec2(solid.projection.project(cube.corner(side | corner)));
                         });
  // The dimming with depth varies across a face. Its middle stands for all of it.
  const Solid::Hit middle = solid.cell_at((quad.corners[0] + quad.corners[2]) / 2.0F);
  if (middle.kind == hit.kind && middle.index == hit.index && middle.face == hit.face) hit = middle;
  quad.fill = shader.face_colour(hit);
  const bool marked = solid.has_mark && hit.index == solid.marked;
  quad.edge = marked ? solid.mark_colour : quad.fill * (1 - shader.edge_strength);
  quad.edge_width = marked ? 4 : std::min(1.1F, static_cast<float>(solid.projection.scale) / 6);
  return quad;
}

}  // namespace

Shapes cell_shapes(const Solid& solid, const Box& clip) {
  // Rays would miss cubes this small, and a page has room for too many of them.
  if (solid.projection.scale < 1.5) return std::nullopt;
  std::vector<Solid::Hit> faces = visible_faces(solid, clip);
  if (faces.size() > Drawing::most_shapes) return std::nullopt;

  // Equal cubes on a lattice hide only those whose centres are further away.
  std::ranges::stable_sort(faces, std::greater{}, [&](const Solid::Hit& hit) {
    return dot(cube_of(solid, hit.index).centre() - solid.projection.target,
               solid.projection.forward);
  });
  Tables unused;
  const SolidShader shader = prepare(solid, {}, unused);
  std::vector<Shape> shapes;
  shapes.reserve(faces.size());
  for (const Solid::Hit& hit : faces) shapes.emplace_back(quad_of(shader, hit));
  return shapes;
}

}  // namespace dim3viz
