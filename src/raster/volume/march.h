#pragma once

// How a ray gets through a volume: it leaps over what is clear, and samples the rest in batches.

#include "raster/volume/rays.h"

namespace dim3viz {

/// A field that has its gradients ready, and so can light every sample.
template <class Field>
concept Sloped = Field::has_slopes;

/// Leaps over clear bricks. This is the hottest loop, and a GPU rounds and converts at an eighth of
/// the rate at which it adds. So it rounds by adding a number so large that no fraction is left.
template <class R>
class Leaper {
 public:
  HOST_DEVICE Leaper(const Rays& rays, const RaySpan<R>& span, const ClearanceMap& map)
      : map_(&map),
        step_(rays.direction * map.scale),
        inverse_(abs(rays.inverse) * map.pitch),
        start_(span.start * map.scale + map.offset),
        before_((start_ + 0.5F) * -inverse_ + 0.49F) {}

  /// Moves `step` on, and says whether it has come to one that is not sure to be clear. It gives up
  /// after a few leaps, since the lanes that have arrived are waiting.
  HOST_DEVICE Mask<R> advance(Mask<R> leaping, R& step, R end, R& leaps) const {
    const Dim3 stride = map_->stride;
    const unsigned start = map_->start - bits_of(rounder) * (stride.x + stride.y + stride.z);
    Mask<R> arrived{};
    for (int leap = 0; leap < most_leaps && goes_on(leaping); ++leap) {
      const Vec3<R> brick = (start_ + step_ * step) + rounder;
      const auto index = start + bits_of(brick.x) * stride.x + bits_of(brick.y) * stride.y +
                         bits_of(brick.z) * stride.z;
      // Rounding can put a distant ray's samples outside.
      const auto side = look_up(map_->cubes, index < map_->last ? index : map_->last);
      arrived = arrived || (leaping && side == 0);
      leaping = leaping && side != 0;
      if (!goes_on(leaping)) break;
      const R less_rounder = from_bits(bits_of(-rounder) - side);
      const R exit = smallest((brick + less_rounder) * inverse_ + before_);
      step = leaping ? greater((exit + rounder) - rounder, step + 1) : step;
      leaps = leaping ? leaps + 1 : leaps;
      leaping = leaping && step < end;
    }
    return arrived;
  }

 private:
  static constexpr float rounder = 0x1.8p23F;
  // The CPU can make new packets of the rays that still leap. A GPU cannot make new warps.
  static constexpr int most_leaps = std::is_same_v<R, float> ? 4 : 2;

  /// Without a branch, the CPU starts on the next packet while this one waits for its loads.
  HOST_DEVICE static bool goes_on(Mask<R> leaping) {
    return !std::is_same_v<R, float> || some(leaping);
  }

  const ClearanceMap* map_;
  glm::vec3 step_, inverse_;
  Vec3<R> start_, before_;
};

inline constexpr int batch_size = 4;
inline constexpr float not_taken = -1;

/// Four samples in a row. A texture fetch takes hundreds of cycles, so they are sent together.
template <class R>
struct Batch {
  R first;   ///< Its step. A span's first batch starts at -2: half of it is outside.
  R before;  ///< The sample a step earlier.
  Vec4<R> values;

  /// Whether it has a sample above the threshold, or follows one.
  HOST_DEVICE Mask<R> matters(float threshold) const {
    return greater(largest(values), greater(values.w, before)) > threshold;
  }
};

/// How far a ray has come along its span.
template <class R>
struct Walk {
  R step, end;
  R before = spread<R>(not_taken);  ///< The sample a step earlier.
  R taken{};                        ///< Leaps and samples.

  HOST_DEVICE Mask<R> goes_on() const { return step < end; }

  /// Says whether it has come to a batch that must be sampled. Where a batch's samples share their
  /// light, batches must stay `in_place`, or leaping would change the picture.
  template <bool in_place = true>
  HOST_DEVICE Mask<R> leap(Mask<R> leaping, const Leaper<R>& leaper) {
    const Mask<R> landed = leaper.advance(leaping, step, end, taken);
    before = leaping ? not_taken : before;
    if constexpr (in_place) {
      step = landed ? floored(step * 0.25F + 0.5F) * 4 - 2 : step;
    } else {
      step = landed && step < 2 ? -2.0F : step;
    }
    return landed;
  }

  /// Samples the next batch, and steps past it.
  template <class Field>
  HOST_DEVICE Batch<R> sample(const Rays& rays, const RaySpan<R>& span, const Field& field) {
    const auto at = [&](R place) {
      const R value = field.value(span.start + rays.direction * place);
      return place >= 0 && place < span.length ? value : not_taken;
    };
    const Batch<R> batch{step, before, {at(step), at(step + 1), at(step + 2), at(step + 3)}};
    before = batch.values.w;
    step += batch_size;
    taken += batch_size;
    return batch;
  }
};

template <class R>
HOST_DEVICE Walk<R> walk_along(const Rays& rays, const RaySpan<R>& span, const ClearanceMap& map) {
  const Crossing<R> occupied = rays.cross(span.start, map.occupied);
  return {greater(floored(occupied.enter), 0.0F), lesser(span.length, occupied.leave + 1)};
}

/// Gives `gather.add` each batch of one ray that matters, until `gather.done()`. Returns the number
/// of leaps and samples. raster/packets.cpp takes the same steps for many rays at once.
template <class Field, class Gather>
HOST_DEVICE float march(const Rays& rays, const RaySpan<float>& span, float threshold,
                        const Field& field, Gather& gather) {
  if (gather.done()) return 0;
  const Leaper<float> leaper(rays, span, field.clearance);
  Walk<float> walk = walk_along(rays, span, field.clearance);
  // With a `break` or a `continue` here, a warp's lanes do not come back together for the batch.
  while (walk.goes_on()) {
    if (walk.before > threshold || walk.leap<!Sloped<Field>>(true, leaper)) {
      const Batch<float> batch = walk.sample(rays, span, field);
      if (batch.matters(threshold)) gather.add(batch);
      walk.step = gather.done() ? walk.end : walk.step;
    }
  }
  return walk.taken;
}

}  // namespace dim3viz
