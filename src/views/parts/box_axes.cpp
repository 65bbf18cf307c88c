#include "views/parts/box_axes.h"

#include <cmath>
#include <limits>

namespace dim3viz {
namespace {

constexpr Font tick_font{15};
constexpr Font title_font{16, Face::bold};

/// An edge of the box along one axis. Positions are model coordinates on that axis.
struct Edge {
  const Projection* projection;
  glm::dvec3 corner;
  int axis;
  double low, high;

  glm::dvec2 direction() const {
    return glm::dvec2(projection->right[axis], projection->down[axis]) * projection->scale;
  }

  glm::vec2 point(double position) const {
    glm::dvec3 on_edge = corner;
    on_edge[axis] = position;
    return projection->project(on_edge);
  }

  /// Narrows the edge to the part inside `area`, and says whether there is one.
  bool clip(const Box& area) {
    const glm::dvec2 start = projection->project(corner), along = direction();
    for (int side = 0; side < 2; ++side) {
      const double rate = along[side] == 0 ? 1e-300 : along[side];
      const double a = corner[axis] + (area.min[side] - start[side]) / rate;
      const double b = corner[axis] + (area.max[side] - start[side]) / rate;
      low = std::max(low, std::min(a, b));
      high = std::min(high, std::max(a, b));
    }
    return low < high;
  }
};

Edge edge_of(const Projection& projection, const Bounds& box, int axis, unsigned corner) {
  return {&projection, box.corner(corner), axis, box.low[axis], box.high[axis]};
}

/// A text whose box just touches the line through `at` that is square to `outward`.
Text beside(std::string text, glm::vec2 at, glm::vec2 outward, Font font, Colour colour,
            bool upward = false) {
  Text result = placed(std::move(text), at, anchor::centre, font, colour, upward);
  result.pen += outward * dot(abs(outward), result.box().size() / 2.0F);
  return result;
}

struct Ticks {
  Edge edge;
  glm::vec2 outward;
  std::vector<std::uint64_t> steps;
  float reach = 0;
};

Ticks plan_ticks(const Edge& edge, const BoxAxis& axis, glm::vec2 outward) {
  Ticks ticks{edge, outward};
  const double first = std::max(0.0, std::ceil((edge.low - axis.start) / axis.pitch));
  const double last = std::min(static_cast<double>(axis.count) - 1,
                               std::floor((edge.high - axis.start) / axis.pitch));
  if (first > last) return ticks;
  const glm::vec2 label(width(std::to_string(static_cast<std::uint64_t>(last)), tick_font),
                        tick_font.cap_height());
  const glm::dvec2 apart =
      glm::dvec2(label + glm::vec2(22, 16)) / abs(edge.direction() * axis.pitch);
  const std::uint64_t step = round_step(std::min(apart.x, apart.y));
  for (auto i = round_up(static_cast<std::uint64_t>(first), step);
       i <= static_cast<std::uint64_t>(last); i += step) {
    ticks.steps.push_back(i);
  }
  ticks.reach = dot(abs(outward), label);
  return ticks;
}

}  // namespace

void add_box_axes(Page& page, const Projection& projection, const Bounds& box,
                  const std::array<BoxAxis, 3>& axes, const Box& area) {
  std::vector<Ticks> planned;
  for (int a = 0; a < 3; ++a) {
    const glm::dvec2 along(projection.right[a], projection.down[a]);
    if (length(along) < 0.08) continue;  // Seen end on.
    // Below a level edge, left of an upright one.
    glm::dvec2 outward = normalize(glm::dvec2(-along.y, along.x));
    const bool upright = std::abs(outward.y) < 1e-6;
    if (upright ? outward.x > 0 : outward.y < 0) outward = -outward;
    const glm::dvec3 side = projection.right * outward.x + projection.down * outward.y;
    unsigned corner = 0;
    for (int other = 0; other < 3; ++other)
      corner |= other != a && side[other] > 0 ? 1U << static_cast<unsigned>(other) : 0;

    Edge edge = edge_of(projection, box, a, corner);
    if (!edge.clip(area)) continue;
    planned.push_back(plan_ticks(edge, axes[a], outward));
    if (planned.back().steps.empty()) continue;
    // Titles first: a tick gives way to a title. One that is crowded out steps further away.
    for (const float further : {0.0F, 22.0F, 44.0F}) {
      const glm::vec2 at = edge.point((edge.low + edge.high) / 2) +
                           glm::vec2(outward) * (planned.back().reach + 20 + further);
      if (page.add_if_clear(
              beside(axes[a].title, at, outward, title_font, page.style().ink, upright), area))
        break;
    }
  }
  for (const Ticks& ticks : planned) {
    const BoxAxis& axis = axes[ticks.edge.axis];
    for (const std::uint64_t i : ticks.steps) {
      const glm::vec2 at = ticks.edge.point(axis.start + static_cast<double>(i) * axis.pitch);
      if (page.add_if_clear(beside(std::to_string(i), at + ticks.outward * 11.0F, ticks.outward,
                                   tick_font, page.style().muted),
                            area)) {
        page.add(
            Path{{at + ticks.outward * 2.0F, at + ticks.outward * 7.0F}, page.style().rule, 1.5F});
      }
    }
  }
}

int main_axis(glm::dvec3 direction) {
  const glm::dvec3 size = abs(direction);
  if (size.x >= size.y && size.x >= size.z) return 0;
  return size.y >= size.z ? 1 : 2;
}

void add_box_edges(Page& page, const Projection& projection, const Bounds& box, Edges which,
                   Colour colour, float width, const Box& clip) {
  unsigned nearest = 0;
  for (unsigned a = 0; a < 3; ++a)
    nearest |= projection.forward[static_cast<int>(a)] < 0 ? 1U << a : 0;
  for (int axis = 0; axis < 3; ++axis) {
    const unsigned bit = 1U << static_cast<unsigned>(axis);
    for (unsigned corner = 0; corner < 8; ++corner) {
      // The edges that meet at the nearest corner are not far, nor those at the furthest near.
      const unsigned left_out = which == Edges::far ? nearest : ~nearest & 7U;
      if ((corner & bit) != 0 || (which != Edges::all && (corner | bit) == (left_out | bit)))
        continue;
      if (Edge edge = edge_of(projection, box, axis, corner); edge.clip(clip)) {
        page.add(Path{{edge.point(edge.low), edge.point(edge.high)}, colour, width}, clip);
      }
    }
  }
}

}  // namespace dim3viz
