#pragma once

// The launch, drawn on what a ray saw and on the walls behind it.

#include "figure/volume_picture.h"
#include "raster/volume/rays.h"

namespace dim3viz {

struct LaunchOverlay {
  VolumeLook look;
  VoxelBox shown, core;
  glm::vec3 size{1};
  glm::vec3 page_right{0}, page_down{0}, forward{0};  ///< The camera's axes.
  glm::vec3 voxel_units{1};                           ///< The size of a voxel in figure units.
  glm::vec3 period{1};                                ///< Of the lines.
  glm::vec3 rule_strength{0};  ///< Fades as the lines of an axis crowd together.
  float units_per_sample = 1;

  HOST_DEVICE bool ruled() const { return look.ruled.x > 0; }

  HOST_DEVICE Dim3 voxel_at(glm::vec3 position) const {
    return clamp(position, shown.low, shown.high - 0.5F);
  }

  /// Whether the voxel's block has run.
  HOST_DEVICE bool filled(glm::vec3 position) const {
    const double id = look.owners.block_id(voxel_at(position));
    return id >= 0 && id < look.blocks_done;
  }

  template <class R>
  HOST_DEVICE Mask<R> waiting(Mask<R> wanted, Vec3<R> position) const {
    return one_by_one(wanted, position, [&](glm::vec3 p) { return filled(p) ? 0.0F : 1.0F; }).x > 0;
  }

  /// `white` is what `colour` would be if the data were white. The lines have the colour `ink`, and
  /// the opacity `rule`.
  template <class R>
  HOST_DEVICE Vec3<R> on_data(Mask<R> wanted, Vec3<R> colour, R white, Vec3<R> position,
                              Vec3<R> normal, Colour ink, R rule, Vec2<R> sample) const {
    Mask<R> unreached{};
    if (!look.all_reached || look.tint_strength > 0) {
      const Vec4<R> tint = one_by_one(wanted, position, [&](glm::vec3 p) {
        const Assignment::Taker taker = look.owners.taker(voxel_at(p));
        return taker.exists ? Shade(look.tint.of(taker.thread), 1) : Shade(0);
      });
      unreached = tint.w == 0;
      colour = blend(colour, Vec3<R>(tint) * white, look.tint_strength);
    }
    if (!core.empty())
      colour = blend(colour, look.halo_colour * white, in_core(position) ? 0.0F : 0.85F);
    if (const Mask<R> lined = wanted && !unreached && rule > 0; some(lined))
      colour = blend(colour, ink, lined ? rule * on_rule(lined, position, normal) : 0.0F);
    if (!some(unreached)) return colour;
    return choose<R>(unreached, blend(Colour(0.95F), look.unreached_colour, stripe(sample)) * white,
                     colour);
  }

  template <class R>
  HOST_DEVICE Vec3<R> wall(Mask<R> wanted, Vec3<R> position, R face, Vec2<R> sample) const {
    const Vec3<R> centre = floored(clamped(position, shown.low, shown.high - 0.5F)) + 0.5F;
    const Vec3<R> plain = look.wall_colour * (1 - 0.03F * (2 - face));
    Vec3<R> colour = plain;
    if (!core.empty()) colour = blend(colour, look.halo_colour, in_core(centre) ? 0.0F : 0.3F);
    if (ruled()) {
      const Vec3<R> normal = unit(face);
      colour =
          blend(colour, look.rule_colour, on_rule(wanted, blend(position, centre, normal), normal));
    }
    if (look.all_reached) return colour;
    const Mask<R> over_data = centre.x < size.x && centre.y < size.y && centre.z < size.z;
    const Mask<R> unreached = one_by_one(wanted && over_data, centre, [&](glm::vec3 p) {
                                return look.owners.taker(voxel_at(p)).exists ? 0.0F : 1.0F;
                              }).x > 0;
    return choose<R>(unreached, blend(plain, look.unreached_colour, 0.1F + 0.25F * stripe(sample)),
                     colour);
  }

 private:
  /// How much of a sample at `position`, on a surface with this normal, is on a ruled line.
  template <class R>
  HOST_DEVICE R on_rule(Mask<R> wanted, Vec3<R> position, Vec3<R> normal) const {
    const Vec3<R> apart =
        (position - floored(position * (1.0F / period) + 0.5F) * period) * voxel_units;
    // Where a step across the page, and one down it, lead along the surface.
    const R facing = inner(normal, forward);
    const Vec3<R> slide = forward * (1 / with_sign(greater(magnitude(facing), 0.3F), facing));
    const Vec3<R> across = page_right - slide * inner(normal, page_right);
    const Vec3<R> downward = page_down - slide * inner(normal, page_down);
    const float samples_per_unit = 1 / units_per_sample;
    const Vec3<R> lines = on_each_axis(
        [&](R distance, R stretch, R along, float strength) {
          const R on_page = magnitude(distance) * inverse_root(stretch);
          // A surface that runs along a boundary plane meets it in a patch, not a line.
          const R crossing = greater(1 - along * along, 1e-4F);
          return saturate((0.55F - on_page) * samples_per_unit + 0.5F) * strength *
                 saturate(crossing * inverse_root(crossing) * 4 - 0.5F);
        },
        apart, across * across + downward * downward + 1e-12F, normal, rule_strength);
    if (!look.ruled_by_block) return largest(lines);
    const Vec3<R> borders(one_by_one(wanted && largest(lines) > 0, position,
                                     [&](glm::vec3 p) { return glm::vec4(borders_near(p), 0); }));
    return largest(lines * borders);
  }

  /// 1 on each axis whose nearest plane between voxels has different blocks on its two sides.
  HOST_DEVICE glm::vec3 borders_near(glm::vec3 position) const {
    glm::vec3 borders(0);
    for (int axis = 0; axis < 3; ++axis) {
      const glm::vec3 along = unit(as_floats(axis));
      const glm::vec3 edge = mix(position, floor(position + 0.5F), along);
      if (look.owners.block_id(voxel_at(edge - along / 2.0F)) !=
          look.owners.block_id(voxel_at(edge + along / 2.0F)))
        borders += along;
    }
    return borders;
  }

  template <class R>
  HOST_DEVICE Mask<R> in_core(Vec3<R> position) const {
    return core.contains(clamped(position, shown.low, shown.high - 0.5F));
  }

  template <class R>
  HOST_DEVICE R stripe(Vec2<R> sample) const {
    const R stripes = (sample.x + sample.y) * (units_per_sample / 12);
    return saturate((magnitude(stripes - floored(stripes) - 0.5F) - 0.2F) * (8 / units_per_sample) +
                    0.5F);
  }
};

/// A field without the voxels whose blocks have yet to run.
template <class Resources>
struct FilledField {
  const Resources& whole;
  const LaunchOverlay& overlay;
  const std::byte* tables = whole.tables;
  const ClearanceMap& clearance = whole.clearance;

  template <class R>
  HOST_DEVICE R value(Vec3<R> position) const {
    const R found = whole.value(position);
    if (overlay.look.blocks_done < 0) return found;
    return overlay.waiting(found > overlay.look.threshold, position) ? 0.0F : found;
  }

  template <class R>
  HOST_DEVICE Vec3<R> differences(Vec3<R> position, Mask<R> wanted) const {
    const Vec3<R> found = whole.differences(position, wanted);
    if (overlay.look.blocks_done < 0) return found;
    // Next to a block that has yet to run, the face between them is the surface.
    const Vec3<R> open(one_by_one(wanted, position, [&](glm::vec3 p) {
      glm::vec3 sides(0);
      for (int side = 0; side < 6; ++side) {
        const glm::vec3 out = unit(as_floats(side / 2)) * (side % 2 == 0 ? 1.0F : -1.0F);
        if (dot(out, overlay.forward) < 0 && !overlay.filled(p + out)) sides -= out;
      }
      return glm::vec4(sides, 0);
    }));
    return choose<R>(inner(open, open) > 0, open, found);
  }
};

}  // namespace dim3viz
