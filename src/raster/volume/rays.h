#pragma once

// Parallel rays through a volume. Positions are in voxels, and distances along a ray in steps.

#include "figure/bricks.h"
#include "raster/lanes.h"

namespace dim3viz {

struct VoxelBox {
  glm::vec3 low{0}, high{0};

  HOST_DEVICE bool empty() const { return !(low.x < high.x); }

  template <class R>
  HOST_DEVICE Mask<R> contains(Vec3<R> p) const {
    return p.x >= low.x && p.y >= low.y && p.z >= low.z && p.x < high.x && p.y < high.y &&
           p.z < high.z;
  }
};

/// Where a ray is inside a box, and the axes of the faces by which it enters and leaves.
template <class R>
struct Crossing {
  R enter{}, leave{};
  R enter_face{}, leave_face{};

  HOST_DEVICE Mask<R> hits() const { return enter < leave; }
};

/// A `Clearance`, wherever it has been copied to, mirrored so that rays run up every axis.
struct ClearanceMap {
  const std::uint8_t* cubes = nullptr;
  VoxelBox occupied;
  glm::vec3 scale{1}, offset{0};  ///< From a position to bricks, whose middles are whole numbers.
  float pitch = 1;
  Dim3 stride{0};      ///< Through `cubes`, modulo 2^32.
  unsigned start = 0;  ///< The index of brick (0, 0, 0).
  unsigned last = 0;

  ClearanceMap() = default;
  ClearanceMap(const BrickGrid& grid, glm::bvec3 backward, const std::uint8_t* cubes)
      : cubes(cubes), occupied{grid.low, grid.high}, pitch(grid.pitch) {
    for (int a = 0; a < 3; ++a) {
      const unsigned apart = last + 1, further = (grid.count[a] - 1) * apart;
      scale[a] = (backward[a] ? -1.0F : 1.0F) / pitch;
      offset[a] =
          (backward[a] ? static_cast<float>(grid.count[a]) : 0) - grid.origin * scale[a] - 0.5F;
      stride[a] = backward[a] ? 0 - apart : apart;
      start += backward[a] ? further : 0;
      last += further;
    }
  }
};

struct Rays {
  glm::vec3 first{0}, right{0}, down{0};  ///< The origin of sample (0, 0), and the next ones.
  glm::vec3 direction{0}, inverse{0};     ///< One step, and its reciprocal.

  template <class R>
  HOST_DEVICE Vec3<R> origin(Vec2<R> sample) const {
    return first + right * sample.x + down * sample.y;
  }

  template <class R>
  HOST_DEVICE Crossing<R> cross(Vec3<R> origin, const VoxelBox& box) const {
    const Vec3<R> to_low = (box.low - origin) * inverse, to_high = (box.high - origin) * inverse;
    const Vec3<R> in = on_each_axis([](R a, R b) { return lesser(a, b); }, to_low, to_high);
    const Vec3<R> out = on_each_axis([](R a, R b) { return greater(a, b); }, to_low, to_high);
    const R enter = largest(in), leave = smallest(out);
    const auto axis = [](Vec3<R> v, R at) { return v.x == at ? 0.0F : (v.y == at ? 1.0F : 2.0F); };
    return {enter, leave, axis(in, enter), axis(out, leave)};
  }
};

/// The part of one ray that is in the data. Its samples are a whole number of steps from `start`.
template <class R>
struct RaySpan {
  Vec3<R> start;
  R length;
  R lead;  ///< From the face that it enters by to `start`.
  R face;
};

template <class R>
HOST_DEVICE RaySpan<R> span_of(const Rays& rays, Vec3<R> origin, const Crossing<R>& crossing,
                               float lead) {
  return {origin + rays.direction * (crossing.enter + lead), crossing.leave - crossing.enter - lead,
          spread<R>(lead), crossing.enter_face};
}

}  // namespace dim3viz
