#include "views/layout/solid_labels.h"

#include <map>

#include "launch/notation.h"
#include "views/layout/solid_arrangement.h"
#include "views/parts/box_axes.h"
#include "views/parts/thread_labels.h"

namespace dim3viz {
namespace {

/// The threads found by looking every `spacing` units; one for each block if `by_block`.
std::vector<Thread> in_sight(const Solid& solid, const Launch& launch, const Box& area,
                             float spacing, bool by_block) {
  std::map<Count, Thread> found;
  const glm::ivec2 looks(area.size() / spacing);
  for (int y = 0; y <= looks.y; ++y) {
    for (int x = 0; x <= looks.x; ++x) {
      Solid::Hit hit = solid.cell_at(area.min + glm::vec2(x, y) * spacing);
      if (hit.kind != CellKind::thread) continue;
      if (by_block) hit.index.thread = Dim3(0);
      found.emplace(global_id(launch, hit.index), hit.index);
    }
  }
  std::vector<Thread> threads;
  threads.reserve(found.size());
  for (const auto& [id, thread] : found) threads.push_back(thread);
  return threads;
}

/// Whether all of `box` is inside `area` and over things that `belongs` accepts.
template <class Belongs>
bool unhidden(const Solid& solid, const Box& box, const Box& area, const Belongs& belongs) {
  const auto corners = {box.centre(), box.min, box.max, glm::vec2(box.min.x, box.max.y),
                        glm::vec2(box.max.x, box.min.y)};
  return area.contains(box) && std::ranges::all_of(corners, [&](glm::vec2 corner) {
           return belongs(solid.cell_at(corner));
         });
}

}  // namespace

void add_block_labels(Page& page, const Launch& launch, const Solid& solid, const Box& area) {
  const int face = main_axis(solid.projection.forward);
  const glm::dvec3 size =
      solid.bounds_of(Dim3(0), Dim3(0), launch.block - 1U).size() * solid.projection.scale;
  const auto narrow = static_cast<float>(std::min(size[(face + 1) % 3], size[(face + 2) % 3]));
  const auto wide = static_cast<float>(std::max(size[(face + 1) % 3], size[(face + 2) % 3]));
  if (narrow < 22) return;
  for (const Thread& thread : in_sight(solid, launch, area, std::min(narrow / 2, 60.0F), true)) {
    Bounds box = solid.bounds_of(thread.block, Dim3(0), launch.block - 1U);
    box = {max(box.low, solid.bounds.low), min(box.high, solid.bounds.high)};
    const glm::dvec3 centre = face_centre(solid, box, face);
    const double distance = dot(centre - solid.projection.target, solid.projection.forward);
    const auto own_or_behind = [&](const Solid::Hit& hit) {
      return hit.kind == CellKind::absent || hit.index.block == thread.block ||
             hit.distance > distance;
    };
    const Text text =
        placed(tuple(thread.block, launch.dimensions()), solid.projection.project(centre),
               anchor::centre, {15, Face::bold}, page.style().ink);
    const Box pill = text.box().grown(glm::vec2(5, 6));
    if (!unhidden(solid, pill, area, own_or_behind)) continue;
    if (pill.size().x > 1.1F * wide || !page.reserve(pill)) continue;
    page.add(Rect{.box = pill, .colour = page.style().background, .radius = 6, .opacity = 0.92F});
    page.add(text);
  }
}

std::string add_cube_labels(Page& page, const Subject& subject, const Solid& solid,
                            const Box& area) {
  const Projection& p = solid.projection;
  const int face = main_axis(p.forward);
  const auto side = static_cast<float>(0.88 * p.scale * std::abs(p.forward[face]));
  if (subject.scene.labels == Labels::none) return "";
  std::vector<Thread> threads;
  if (side >= 24) threads = in_sight(solid, subject.launch, area, side / 2, false);
  Thread furthest;
  for (const Thread& thread : threads) furthest.block = max(furthest.block, thread.block);
  const ThreadLabels labels(subject.scene.labels, subject.launch, furthest, side);
  if (threads.empty() || !labels.fit()) return "";

  for (const Thread& thread : threads) {
    const glm::vec2 centre = p.project(
        face_centre(solid, solid.bounds_of(thread.block, thread.thread, thread.thread), face));
    const auto texts = labels.texts(thread, centre, solid.colouring.of(thread) * 0.9F);
    const auto on_face = [&](const Solid::Hit& hit) {
      return hit.kind == CellKind::thread && hit.index == thread && hit.face == face;
    };
    for (const Text& text : texts) {
      if (unhidden(solid, text.box(), area, on_face)) page.add(text);
    }
  }
  return labels.note();
}

}  // namespace dim3viz
