#pragma once

// Parallel rays through a volume. Positions are in voxels, and distances along a ray in steps.

#include <bit>

#include "figure/bricks.h"
#include "raster/pixel.h"

namespace dim3viz {

struct VoxelBox {
  glm::vec3 low{0}, high{0};

  HOST_DEVICE bool empty() const { return !(low.x < high.x); }
  HOST_DEVICE bool contains(glm::vec3 p) const {
    return p.x >= low.x && p.y >= low.y && p.z >= low.z && p.x < high.x && p.y < high.y &&
           p.z < high.z;
  }
};

/// Where a ray is inside a box, and the axes of the faces by which it enters and leaves.
struct Crossing {
  float enter = 0;
  float leave = 0;
  int enter_face = 0;
  int leave_face = 0;

  HOST_DEVICE bool hits() const { return enter < leave; }
};

HOST_DEVICE inline glm::vec3 unit(int axis) { return {axis == 0, axis == 1, axis == 2}; }

// One instruction on either processor. GLM's take two on a GPU, and `fminf` is a call on a CPU.
#ifdef __CUDA_ARCH__
HOST_DEVICE inline float lesser(float a, float b) { return fminf(a, b); }
HOST_DEVICE inline float greater(float a, float b) { return fmaxf(a, b); }
#else
HOST_DEVICE inline float lesser(float a, float b) { return a < b ? a : b; }
HOST_DEVICE inline float greater(float a, float b) { return a > b ? a : b; }
#endif

HOST_DEVICE inline float smallest(glm::vec3 v) { return lesser(v.x, lesser(v.y, v.z)); }
HOST_DEVICE inline float largest(glm::vec3 v) { return greater(v.x, greater(v.y, v.z)); }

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

  HOST_DEVICE glm::vec3 origin(glm::vec2 sample) const {
    return first + right * sample.x + down * sample.y;
  }

  HOST_DEVICE Crossing cross(glm::vec3 origin, const VoxelBox& box) const {
    const glm::vec3 to_low = (box.low - origin) * inverse, to_high = (box.high - origin) * inverse;
    const glm::vec3 in(lesser(to_low.x, to_high.x), lesser(to_low.y, to_high.y),
                       lesser(to_low.z, to_high.z));
    const glm::vec3 out(greater(to_low.x, to_high.x), greater(to_low.y, to_high.y),
                        greater(to_low.z, to_high.z));
    const float enter = largest(in), leave = smallest(out);
    const auto axis = [](glm::vec3 v, float at) { return v.x == at ? 0 : (v.y == at ? 1 : 2); };
    return {enter, leave, axis(in, enter), axis(out, leave)};
  }
};

/// The part of one ray that is in the data. Its samples are a whole number of steps from `start`.
struct RaySpan {
  glm::vec3 start{0};
  float length = 0;
  float lead = 0;  ///< From the face that it enters by to `start`.
  int face = 0;

  HOST_DEVICE RaySpan(const Rays& rays, glm::vec3 origin, const Crossing& crossing, float lead)
      : start(origin + rays.direction * (crossing.enter + lead)),
        length(crossing.leave - crossing.enter - lead),
        lead(lead),
        face(crossing.enter_face) {}
};

/// Leaps over clear bricks. This is the hottest loop, and a GPU rounds and converts at an eighth of
/// the rate at which it adds. So it rounds by adding a number so large that no fraction is left.
class Leaper {
 public:
  HOST_DEVICE Leaper(const Rays& rays, const RaySpan& span, const ClearanceMap& map)
      : map_(&map),
        start_(span.start * map.scale + map.offset),
        step_(rays.direction * map.scale),
        inverse_(abs(rays.inverse) * map.pitch),
        before_((start_ + 0.5F) * -inverse_ + 0.49F) {}

  /// Moves `step` on, and says whether it has come to one that is not sure to be clear. It gives up
  /// after a few leaps, since the lanes of its warp that have arrived are waiting.
  HOST_DEVICE bool advance(float& step, float end, int& leaps) const {
    const Dim3 stride = map_->stride;
    const unsigned start = map_->start - bits(rounder) * (stride.x + stride.y + stride.z);
    for (int leap = 0; leap < 3 && step < end; ++leap) {
      const glm::vec3 brick = (start_ + step_ * step) + rounder;
      const unsigned index =
          start + bits(brick.x) * stride.x + bits(brick.y) * stride.y + bits(brick.z) * stride.z;
      // Rounding can put a distant ray's samples outside.
      const unsigned side = map_->cubes[glm::min(index, map_->last)];
      if (side == 0) return true;
      const float less_rounder = std::bit_cast<float>(bits(-rounder) - side);
      const float exit = smallest((brick + less_rounder) * inverse_ + before_);
      step = greater((exit + rounder) - rounder, step + 1);
      ++leaps;
    }
    return false;
  }

 private:
  static constexpr float rounder = 0x1.8p23F;

  HOST_DEVICE static unsigned bits(float value) { return std::bit_cast<unsigned>(value); }

  const ClearanceMap* map_;
  glm::vec3 start_, step_, inverse_, before_;
};

/// Four samples in a row. A texture fetch takes hundreds of cycles, so they are sent together.
struct Batch {
  static constexpr int size = 4;
  static constexpr float not_taken = -1;

  float first = 0;  ///< Its step. A span's first batch starts at -2: half of it is outside.
  float before = not_taken;  ///< The sample a step earlier.
  glm::vec4 values{not_taken};
};

/// Gives `gather.add` each batch of the span that has a sample above `threshold` or follows one,
/// until `gather.done()`. Returns the number of leaps and samples.
template <class Field, class Gather>
[[gnu::flatten]] HOST_DEVICE int march(const Rays& rays, const RaySpan& span, float threshold,
                                       const Field& field, Gather& gather) {
  const Crossing occupied = rays.cross(span.start, field.clearance.occupied);
  const float end = lesser(span.length, occupied.leave + 1);
  const Leaper leaper(rays, span, field.clearance);
  if (gather.done()) return 0;
  int taken = 0;
  Batch batch;
  // With a `break` or a `continue` here, a warp's lanes do not come back together for the batch.
  for (float step = greater(floorf(occupied.enter), 0); step < end;) {
    bool arrived = batch.before > threshold;
    if (!arrived) {
      arrived = leaper.advance(step, end, taken);
      batch.before = Batch::not_taken;
      // Batches keep their places, so that leaping changes nothing.
      if (arrived) step = floorf(step * 0.25F + 0.5F) * 4 - 2;
    }
    if (arrived) {
      const auto sample = [&](float at) {
        const float value = field.value(span.start + rays.direction * at);
        return at >= 0 && at < span.length ? value : Batch::not_taken;
      };
      const glm::vec4 v{sample(step), sample(step + 1), sample(step + 2), sample(step + 3)};
      batch.first = step;
      batch.values = v;
      if (greater(largest(v), greater(v.w, batch.before)) > threshold) gather.add(batch);
      batch.before = v.w;
      step = gather.done() ? end : step + Batch::size;
      taken += Batch::size;
    }
  }
  return taken;
}

}  // namespace dim3viz
