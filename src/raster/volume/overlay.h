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

  HOST_DEVICE bool reached(glm::vec3 position) const {
    return look.all_reached || any(greaterThanEqual(position, size)) ||
           look.owners.taker(voxel_at(position)).exists;
  }

  /// Whether the voxel's block has run.
  HOST_DEVICE bool filled(glm::vec3 position) const {
    const double id = look.owners.block_id(voxel_at(position));
    return id >= 0 && id < look.blocks_done;
  }

  /// `white` is what `colour` would be if the data were white. `rule` is the lines' colour and
  /// opacity.
  HOST_DEVICE Colour on_data(Colour colour, float white, glm::vec3 position, glm::vec3 normal,
                             Shade rule, glm::ivec2 sample) const {
    if (!look.all_reached || look.tint_strength > 0) {
      const Assignment::Taker taker = look.owners.taker(voxel_at(position));
      if (!taker.exists) return mix(Colour(0.95F), look.unreached_colour, stripe(sample)) * white;
      colour = mix(colour, look.tint.of(taker.thread) * white, look.tint_strength);
    }
    if (in_halo(position)) colour = mix(colour, look.halo_colour * white, 0.85F);
    return rule.w > 0 ? mix(colour, Colour(rule), rule.w * on_rule(position, normal)) : colour;
  }

  HOST_DEVICE Colour wall(glm::vec3 position, int face, glm::ivec2 sample) const {
    const glm::vec3 centre = floor(clamp(position, shown.low, shown.high - 0.5F)) + 0.5F;
    Colour colour = look.wall_colour * (1 - 0.03F * static_cast<float>(2 - face));
    if (!reached(centre)) return mix(colour, look.unreached_colour, 0.1F + 0.25F * stripe(sample));
    if (in_halo(centre)) colour = mix(colour, look.halo_colour, 0.3F);
    if (!ruled()) return colour;
    const glm::vec3 normal = unit(face);
    return mix(colour, look.rule_colour, on_rule(mix(position, centre, normal), normal));
  }

  /// How much of a sample at `position`, on a surface with this normal, is on a ruled line.
  HOST_DEVICE float on_rule(glm::vec3 position, glm::vec3 normal) const {
    const glm::vec3 apart = abs(position - floor(position / period + 0.5F) * period) * voxel_units;
    // Where a step across the page, and one down it, lead along the surface.
    const float facing = dot(normal, forward);
    const glm::vec3 slide = forward / copysignf(glm::max(fabsf(facing), 0.3F), facing);
    const glm::vec3 across = page_right - slide * dot(normal, page_right);
    const glm::vec3 downward = page_down - slide * dot(normal, page_down);
    const glm::vec3 on_page = apart / sqrt(across * across + downward * downward + 1e-12F);
    const glm::vec3 covered = clamp((0.55F - on_page) / units_per_sample + 0.5F, 0.0F, 1.0F);
    // A surface that runs along a boundary plane meets it in a patch, not a line.
    const glm::vec3 crossing = sqrt(max(1.0F - normal * normal, 1e-4F));
    const glm::vec3 lines = covered * rule_strength * clamp(crossing * 4.0F - 0.5F, 0.0F, 1.0F);
    return look.ruled_by_block ? between_blocks(position, lines) : largest(lines);
  }

 private:
  /// The strongest of the `lines` on each axis that has different blocks on its two sides.
  HOST_DEVICE float between_blocks(glm::vec3 position, glm::vec3 lines) const {
    float strongest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const glm::vec3 along = unit(axis), edge = mix(position, floor(position + 0.5F), along);
      if (dot(lines, along) > strongest && look.owners.block_id(voxel_at(edge - along / 2.0F)) !=
                                               look.owners.block_id(voxel_at(edge + along / 2.0F)))
        strongest = dot(lines, along);
    }
    return strongest;
  }

  HOST_DEVICE bool in_halo(glm::vec3 position) const {
    return !core.empty() && !core.contains(clamp(position, shown.low, shown.high - 0.5F));
  }

  HOST_DEVICE float stripe(glm::ivec2 sample) const {
    const float phase = glm::fract(static_cast<float>(sample.x + sample.y) * units_per_sample / 12);
    return saturate((fabsf(phase - 0.5F) - 0.2F) * 8 / units_per_sample + 0.5F);
  }
};

/// A field without the voxels whose blocks have yet to run.
template <class Resources>
struct FilledField {
  const Resources& whole;
  const LaunchOverlay& overlay;
  const std::byte* tables = whole.tables;
  const ClearanceMap& clearance = whole.clearance;

  HOST_DEVICE float value(glm::vec3 position) const {
    const float found = whole.value(position);
    const VolumeLook& look = overlay.look;
    return look.blocks_done < 0 || found <= look.threshold || overlay.filled(position) ? found : 0;
  }

  HOST_DEVICE glm::vec3 differences(glm::vec3 position) const {
    if (overlay.look.blocks_done >= 0) {
      // Next to a block that has yet to run, the face between them is the surface.
      glm::vec3 open(0);
      for (int side = 0; side < 6; ++side) {
        const glm::vec3 out = unit(side / 2) * (side % 2 == 0 ? 1.0F : -1.0F);
        if (dot(out, overlay.forward) < 0 && !overlay.filled(position + out)) open -= out;
      }
      if (open != glm::vec3(0)) return open;
    }
    return whole.differences(position);
  }
};

}  // namespace dim3viz
