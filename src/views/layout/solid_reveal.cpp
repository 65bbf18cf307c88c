#include "views/layout/solid_reveal.h"

#include <algorithm>
#include <ranges>

#include "figure/crop.h"
#include "views/layout/solid_arrangement.h"
#include "views/parts/box_axes.h"

namespace dim3viz {
namespace {

Bounds cube_at(const Solid& solid, const Thread& t) {
  return solid.bounds_of(t.block, t.thread, t.thread);
}

double depth_of(const Solid& solid, glm::dvec3 point) {
  return dot(point - solid.projection.target, solid.projection.forward);
}

/// The middle of a face of the thread's cube that nothing hides.
std::optional<glm::vec2> seen_point(const Solid& solid, const Thread& thread) {
  for (int turn = 0; turn < 3; ++turn) {
    const int face = (main_axis(solid.projection.forward) + turn) % 3;
    const glm::vec2 point =
        solid.projection.project(face_centre(solid, cube_at(solid, thread), face));
    if (const auto hit = solid.cell_at(point); hit.kind != CellKind::absent && hit.index == thread)
      return point;
  }
  return std::nullopt;
}

/// Another block that is between a point of `block` and the camera.
std::optional<Dim3> block_before(Solid solid, Dim3 block, glm::dvec3 point) {
  for (SolidAxis& axis : solid.axes) axis.margin = 0;  // Or the ray might slip between its cubes.
  const Solid::Hit hit = solid.cell_at(solid.projection.project(point));
  if (hit.kind == CellKind::absent || hit.index.block == block ||
      hit.distance >= depth_of(solid, point))
    return std::nullopt;
  return hit.index.block;
}

/// Points across the side of the target's block that faces the camera, with the target's own first.
std::vector<glm::dvec3> front_points(const Solid& solid, const Thread& thread) {
  constexpr int across = 7;
  const int face = main_axis(solid.projection.forward);
  const Bounds block = whole_block(solid, thread.block);
  std::vector points{face_centre(solid, cube_at(solid, thread), face)};
  for (int u = -across / 2; u <= across / 2; ++u) {
    for (int v = -across / 2; v <= across / 2; ++v) {
      glm::dvec3 offset{0};
      offset[(face + 1) % 3] = u;
      offset[(face + 2) % 3] = v;
      // The outermost are just inside the edges.
      points.push_back(face_centre(solid, block, face) + offset * block.size() / (across - 0.8));
    }
  }
  return points;
}

bool is_cut_away(const Solid& solid, const Thread& thread) {
  const glm::dvec3 centre = cube_at(solid, thread).centre();
  return clamp(centre, solid.bounds.low, solid.bounds.high) != centre;
}

bool is_behind_blocks(const Solid& solid, const SolidTarget& target) {
  constexpr double ring = 20;
  const Thread& thread = target.thread;
  if (target.kind == SolidTarget::Kind::selection && seen_point(solid, thread)) return false;
  const auto points = front_points(solid, thread);
  const Projection& p = solid.projection;
  // A callout on a block's first thread may mean the whole block.
  const bool whole = target.kind == SolidTarget::Kind::block || thread.thread == Dim3(0);
  return std::ranges::any_of(points, [&](glm::dvec3 point) {
    return (whole || distance(p.project(point), p.project(points.front())) < ring) &&
           block_before(solid, thread.block, point);
  });
}

bool add_ghost(Solid& solid, const Solid::Ghost& ghost) {
  if (solid.ghost_count == solid.ghosts.size()) return false;
  solid.ghosts.at(solid.ghost_count++) = ghost;
  return true;
}

/// Returns false if there are too many of them.
bool ghost_blocks_before(Solid& solid, const Thread& thread) {
  for (const glm::dvec3 point : front_points(solid, thread)) {
    while (const auto block = block_before(solid, thread.block, point)) {
      if (!add_ghost(solid, {*block, Dim3(0), solid.cells.size - 1U})) return false;
    }
  }
  return true;
}

/// Lays a thread bare that is inside its own block.
void ghost_slices_before(Solid& solid, const SolidTarget& target) {
  const auto& [block, thread] = target.thread;
  if (target.kind == SolidTarget::Kind::block || seen_point(solid, target.thread)) return;
  const int face = main_axis(solid.projection.forward);
  Solid::Ghost slices{block, Dim3(0), solid.cells.size - 1U};
  if (solid.projection.forward[face] > 0) {
    if (thread[face] == 0) return;
    slices.last[face] = thread[face] - 1;
  } else {
    if (thread[face] == slices.last[face]) return;
    slices.first[face] = thread[face] + 1;
  }
  add_ghost(solid, slices);
}

/// The box's edges, as far as no cube is in front of them.
void add_seen_edges(Page& page, const Solid& solid, const Bounds& box, Colour colour, float width,
                    const Box& area) {
  const Projection& p = solid.projection;
  for (unsigned edge = 0; edge < 24; ++edge) {
    const unsigned corner = edge % 8, bit = 1U << (edge / 8);
    if ((corner & bit) != 0) continue;
    const glm::dvec3 from = box.corner(corner), to = box.corner(corner | bit);
    const auto steps = static_cast<int>(std::clamp(distance(from, to) * p.scale / 2, 1.0, 200.0));
    std::vector<glm::vec2> seen;
    for (int i = 0; i <= steps; ++i) {
      const glm::dvec3 point = mix(from, to, static_cast<double>(i) / steps);
      const Solid::Hit hit = solid.cell_at(p.project(point));
      const bool shows =
          hit.kind == CellKind::absent || hit.distance > depth_of(solid, point) - 0.1;
      if (shows) {
        seen.resize(std::min<std::size_t>(seen.size(), 1));
        seen.emplace_back(p.project(point));
      }
      if (shows && i < steps) continue;
      if (seen.size() > 1) page.add(Path{seen, colour, width}, area);
      seen.clear();
    }
  }
}

void add_with_ghosts(Page& page, const Solid& solid, const Box& area) {
  page.add(solid, box_around(solid.projection, solid.hull, area).grown(1).within(area));
  for (const Solid::Ghost& ghost : solid.ghosts | std::views::take(solid.ghost_count)) {
    add_seen_edges(page, solid, solid.bounds_of(ghost.block, ghost.first, ghost.last),
                   page.style().muted, 1.2F, area);
  }
}

/// Adds each target's block alone, over a grey grid.
std::vector<Solid> add_lifted_blocks(Page& page, const Solid& solid,
                                     const std::vector<SolidTarget>& targets, const Box& area) {
  Solid pale = solid;
  pale.unused_colour = mix(page.style().surface, page.style().background, 0.3F);
  pale.colouring.colours.stops.fill(pale.unused_colour);
  page.add(pale, area);
  std::vector<Solid> lifted;
  std::vector<Dim3> done;
  for (const SolidTarget& first : targets) {
    const Dim3 block = first.thread.block;
    if (std::ranges::count(done, block) > 0) continue;
    done.push_back(block);
    Solid& alone = lifted.emplace_back(part_of(solid, block, Dim3(0), solid.cells.size - 1U));
    for (const SolidTarget& target : targets) {
      if (target.thread.block == block) ghost_slices_before(alone, target);
    }
    add_with_ghosts(page, alone, area);
    add_seen_edges(page, alone, alone.bounds, page.style().ink, 2, area);
  }
  return lifted;
}

}  // namespace

glm::vec2 Revealed::point_of(const Thread& thread) const {
  for (const Solid& solid : solids | std::views::reverse) {
    if (const auto point = seen_point(solid, thread)) return *point;
  }
  return solids.front().projection.project(cube_at(solids.front(), thread).centre());
}

Revealed add_revealed(Page& page, Solid solid, const std::vector<SolidTarget>& wanted,
                      const Box& area) {
  std::vector<SolidTarget> targets;
  const bool specks = length(whole_block(solid, Dim3(0)).size()) * solid.projection.scale < 5;
  for (const SolidTarget& target : wanted) {
    const bool optional = target.kind == SolidTarget::Kind::selection;
    if (area.contains(solid.projection.project(cube_at(solid, target.thread).centre())) &&
        !(optional && (specks || is_cut_away(solid, target.thread))))
      targets.push_back(target);
  }
  std::ranges::stable_sort(targets, std::greater{}, [&](const SolidTarget& target) {
    return depth_of(solid, cube_at(solid, target.thread).centre());
  });

  std::vector<Dim3> uncovered;
  for (const SolidTarget& target : targets) {
    if (!is_behind_blocks(solid, target)) continue;
    uncovered.push_back(target.thread.block);
    if (ghost_blocks_before(solid, target.thread)) continue;
    solid.ghost_count = 0;
    return {add_lifted_blocks(page, solid, targets, area), "The grey blocks are seen through."};
  }
  for (const SolidTarget& target : targets) ghost_slices_before(solid, target);
  add_with_ghosts(page, solid, area);
  for (const Dim3 block : uncovered)
    add_seen_edges(page, solid, whole_block(solid, block), page.style().ink, 2, area);

  Revealed revealed{{solid},
                    solid.ghost_count > 0 ? "Outlines: threads in front, left clear." : ""};
  solid.ghost_count = 0;
  // What is left has been cut away, or cleared for the sake of another target.
  for (const auto& [thread, kind] : targets) {
    if (kind == SolidTarget::Kind::block || specks || seen_point(revealed.solids.front(), thread))
      continue;
    const Solid cube = part_of(solid, thread.block, thread.thread, thread.thread);
    add_with_ghosts(page, cube, area);
    add_box_edges(page, cube.projection, cube.bounds, Edges::near, page.style().ink, 1.5F, area);
    revealed.solids.push_back(cube);
  }
  return revealed;
}

}  // namespace dim3viz
