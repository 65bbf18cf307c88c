#pragma once

// A launch as blocks of cubes in 3D. x runs right, y down and z away, so that from the front it is
// the flat picture.

#include <array>

#include "figure/block_cells.h"
#include "figure/colouring.h"
#include "figure/geometry.h"

namespace dim3viz {

/// How blocks and their cells repeat along one axis. A cube's side is 1.
struct SolidAxis {
  unsigned cells = 1;
  float cell_pitch = 1;
  float block_pitch = 1;
  // Gaps too fine to see are closed, or they would shimmer.
  float margin = 0;    ///< Empty on each side of a cell.
  float overhang = 0;  ///< How far a block's end cells reach into the gap between blocks.
  // The cells that are not cut away, counted across all blocks.
  std::int64_t first = 0;
  std::int64_t last = 0;

  double cell_start(std::int64_t number) const {
    const std::int64_t block = number / cells;
    return static_cast<double>(block) * block_pitch +
           static_cast<double>(number % cells) * cell_pitch;
  }
};

struct Solid {
  std::array<SolidAxis, 3> axes;
  BlockCells cells;
  Bounds bounds;  ///< Of what is not cut away.
  Bounds hull;    ///< Where that is drawn: `bounds`, stretched on any axis too thin to see.
  Projection projection;
  Colouring colouring;
  Colour unused_colour{0};
  Colour mark_colour{0};
  Thread marked;
  bool has_mark = false;

  /// Cells of one block that rays pass through, so that what lies behind them shows.
  struct Ghost {
    Dim3 block{0};
    Dim3 first{0}, last{0};

    HOST_DEVICE bool has(const Thread& cell) const {
      return cell.block == block && all(greaterThanEqual(cell.thread, first)) &&
             all(lessThanEqual(cell.thread, last));
    }
  };
  std::array<Ghost, 12> ghosts;
  unsigned ghost_count = 0;

  struct Hit {
    Thread index;
    CellKind kind = CellKind::absent;
    int face = 0;         ///< The axis that the face is square to.
    glm::vec3 inside{0};  ///< Where in the cell, from 0 to 1.
    float depth = 0;      ///< From where the ray met `hull`.
    double distance = 0;  ///< From the plane of the camera's target.
  };

  /// Call this once `axes`, `bounds`, `hull` and `projection` are set. It does the rays' divisions
  /// ahead of time: most GPUs are very slow to divide doubles.
  void aim() {
    rays.right = projection.right / projection.scale;
    rays.down = projection.down / projection.scale;
    rays.inverse = 1.0 / projection.forward;
    const glm::bvec3 ascending = greaterThan(projection.forward, glm::dvec3(0));
    rays.near_side = mix(hull.high, hull.low, ascending);
    rays.thickness = abs(hull.size() * rays.inverse);
    rays.shrink = bounds.size() / hull.size();
    for (int a = 0; a < 3; ++a) rays.per_block[a] = 1.0 / axes[a].block_pitch;
  }

  struct Rays {
    glm::dvec3 right{0}, down{0};  ///< Per figure unit.
    glm::dvec3 inverse{0};
    glm::dvec3 near_side{0}, thickness{0};  ///< Of `hull`, along a ray.
    glm::dvec3 shrink{1};                   ///< From the size of `hull` to that of `bounds`.
    glm::dvec3 per_block{1};
  } rays;

  /// The first cell along the line of sight through a point of the figure.
  HOST_DEVICE Hit cell_at(glm::vec2 point) const;

  /// The cubes from `first` to `last`, which are in one block.
  Bounds bounds_of(Dim3 block, Dim3 first, Dim3 last) const {
    Bounds found;
    for (int a = 0; a < 3; ++a) {
      const SolidAxis& axis = axes[a];
      const std::int64_t base = std::int64_t{block[a]} * axis.cells;
      found.low[a] = axis.cell_start(base + first[a]) + axis.margin;
      found.high[a] = axis.cell_start(base + last[a]) + (axis.cell_pitch - axis.margin);
    }
    return found;
  }
};

namespace detail {

/// A ray's progress along one axis: a whole block number, and a float within that block. That keeps
/// it exact two billion blocks from the origin.
class AxisWalk {
 public:
  static constexpr float nudge = 1.0F / 256;

  AxisWalk() = default;
  HOST_DEVICE AxisWalk(const SolidAxis& axis, double position, double per_block, float direction)
      : direction_(direction),
        slack_((axis.block_pitch - static_cast<float>(axis.cells) * axis.cell_pitch) / 2) {
    const double block = floor((position + slack_) * per_block);
    block_ = static_cast<std::int64_t>(block);
    local_ = static_cast<float>(position - block * axis.block_pitch);
    advance(axis, 0, false);
  }

  /// With `crossing`, the move ends on an edge, and a nudge keeps rounding from leaving it short.
  HOST_DEVICE void advance(const SolidAxis& axis, float distance, bool crossing) {
    local_ += distance * direction_ + (crossing ? copysignf(nudge, direction_) : 0);
    const float blocks = floorf((local_ + slack_) / axis.block_pitch);
    block_ += static_cast<int>(blocks);
    local_ -= blocks * axis.block_pitch;
    cell_ = static_cast<unsigned>(
        glm::clamp(local_ / axis.cell_pitch, 0.0F, static_cast<float>(axis.cells - 1)));
  }

  /// How far the ray must go to be within a cell on this axis: 0 if it is.
  HOST_DEVICE float to_cell(const SolidAxis& axis) const {
    const bool before = local_ < low(axis);
    if (!before && local_ <= high(axis)) return 0;
    const bool approaching = before == (direction_ > 0);
    if (!approaching) return to_next_cell(axis);
    return ((before ? low(axis) : high(axis)) - local_) / direction_;
  }

  HOST_DEVICE float to_next_cell(const SolidAxis& axis) const {
    const bool at_end = cell_ == (direction_ > 0 ? axis.cells - 1 : 0);
    const float gap = 2 * axis.margin + (at_end ? 2 * (slack_ - axis.overhang) : 0);
    return ((direction_ > 0 ? high(axis) + gap : low(axis) - gap) - local_) / direction_;
  }

  /// How far the ray must go to leave the cells from `first` to `last` of its block.
  HOST_DEVICE float to_leave(const SolidAxis& axis, unsigned first, unsigned last) const {
    AxisWalk end = *this;
    end.cell_ = direction_ > 0 ? last : first;
    return end.to_next_cell(axis);
  }

  HOST_DEVICE bool kept(const SolidAxis& axis) const {
    const std::int64_t number = block_ * axis.cells + cell_;
    return number >= axis.first && number <= axis.last;
  }

  HOST_DEVICE float inside(const SolidAxis& axis) const {
    return (local_ - low(axis)) / (high(axis) - low(axis));
  }
  HOST_DEVICE unsigned block() const { return static_cast<unsigned>(block_); }
  HOST_DEVICE unsigned cell() const { return cell_; }

 private:
  HOST_DEVICE float low(const SolidAxis& axis) const {
    return static_cast<float>(cell_) * axis.cell_pitch + axis.margin -
           (cell_ == 0 ? axis.overhang : 0);
  }
  HOST_DEVICE float high(const SolidAxis& axis) const {
    return static_cast<float>(cell_ + 1) * axis.cell_pitch - axis.margin +
           (cell_ == axis.cells - 1 ? axis.overhang : 0);
  }

  std::int64_t block_ = 0;
  float local_ = 0;
  float direction_ = 1;
  float slack_ = 0;
  unsigned cell_ = 0;
};

}  // namespace detail

// A point is in a cube when each coordinate is within a cell on its own axis. So the ray leaps to
// where the last of the three axes next allows it, until all three agree.
HOST_DEVICE inline Solid::Hit Solid::cell_at(glm::vec2 point) const {
  using detail::AxisWalk;
  // A ray down a corridor between blocks can run for ever. Past this it counts as passing through.
  constexpr int most_leaps = 96;

  Hit hit;
  const glm::dvec2 offset = glm::dvec2(point) - projection.centre;
  const glm::dvec3 origin = projection.target + (rays.right * offset.x + rays.down * offset.y);
  const glm::dvec3 nearest = (rays.near_side - origin) * rays.inverse;
  const glm::dvec3 furthest = nearest + rays.thickness;
  const double enter = glm::max(nearest.x, glm::max(nearest.y, nearest.z));
  const auto length =
      static_cast<float>(glm::min(furthest.x, glm::min(furthest.y, furthest.z)) - enter);
  if (length <= 0) return hit;

  const glm::dvec3 in_hull = origin + enter * projection.forward - hull.low;
  const glm::dvec3 start =
      clamp(bounds.low + in_hull * rays.shrink, bounds.low + double{AxisWalk::nudge},
            bounds.high - double{AxisWalk::nudge});
  std::array<AxisWalk, 3> walks;
  for (int a = 0; a < 3; ++a) {
    walks[a] =
        AxisWalk(axes[a], start[a], rays.per_block[a], static_cast<float>(projection.forward[a]));
    if (nearest[a] == enter) hit.face = a;
  }

  for (int leaps = 0; leaps < most_leaps && hit.depth <= length; ++leaps) {
    float leap = 0;
    for (int a = 0; a < 3; ++a) {
      if (const float wait = walks[a].to_cell(axes[a]); wait > leap) {
        leap = wait;
        hit.face = a;
      }
    }
    if (leap == 0) {
      for (int a = 0; a < 3; ++a) {
        if (!walks[a].kept(axes[a])) return hit;
        hit.index.block[a] = walks[a].block();
        hit.index.thread[a] = walks[a].cell();
        hit.inside[a] = walks[a].inside(axes[a]);
      }
      hit.kind = cells.kind(hit.index.thread);
      hit.distance = enter + hit.depth;
      Ghost clear{hit.index.block, hit.index.thread, hit.index.thread};
      for (unsigned i = 0; i < ghost_count; ++i) {
        if (!ghosts[i].has(hit.index)) continue;
        clear = ghosts[i];
        hit.kind = CellKind::absent;
      }
      if (hit.kind != CellKind::absent) return hit;
      for (int a = 0; a < 3; ++a) {
        const float wait = walks[a].to_leave(axes[a], clear.first[a], clear.last[a]);
        if (a == 0 || wait < leap) {
          leap = wait;
          hit.face = a;
        }
      }
    }
    hit.depth += leap;
    if (hit.depth > length) break;
    for (int a = 0; a < 3; ++a) walks[a].advance(axes[a], leap, a == hit.face);
  }
  return hit;
}

}  // namespace dim3viz
