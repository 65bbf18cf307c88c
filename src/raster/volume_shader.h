#pragma once

// The shaders that draw a `VolumePicture`. Their `Resources` supply `value(position)`, filtered and
// from 0 to 1, its central `differences(position)`, and the `clearance` for their `sight`.

#include <variant>

#include "raster/tables.h"
#include "raster/volume/gathering.h"
#include "raster/volume/overlay.h"

namespace dim3viz {

/// What the volume shaders share.
struct RayCaster {
  Rays rays;
  VoxelBox data, hole;  ///< `data` is the part of `overlay.shown` that has voxels.
  Sight sight;
  Transfer transfer;
  Lamp lamp;
  LaunchOverlay overlay;

  /// `lead` is the part of a step by which the first sample lies inside the data.
  template <template <class> class Gather, bool holed = true, class Field>
  HOST_DEVICE Sighting trace(glm::vec3 origin, float lead, const Field& field) const {
    const Crossing whole = rays.cross(origin, data);
    if (!whole.hits() || data.empty()) return {};
    Sighting seen{.steps = 1};
    const Crossing gap = holed && !hole.empty() ? rays.cross(origin, hole) : Crossing{};
    const bool split = gap.hits() && gap.enter < whole.leave && gap.leave > whole.enter;
    for (int part = 0; part < (split ? 2 : 1); ++part) {
      Crossing crossing = whole;
      if (split && part == 0) crossing.leave = gap.enter;
      if (part == 1) crossing = {gap.leave, whole.leave, gap.leave_face};
      const RaySpan span(rays, origin, crossing, lead);
      Gather<Field> gather{{rays, transfer, lamp, field, span, seen}};
      seen.steps += march(rays, span, transfer.threshold, field, gather);
    }
    // A ray stops just short of opaque.
    if (seen.colour.w >= Gather<Field>::opaque) {
      seen.light /= seen.colour.w;
      seen.colour /= seen.colour.w;
    }
    return seen;
  }

  /// Points out of the surface.
  template <class Field>
  HOST_DEVICE glm::vec3 normal_of(const Sighting& seen, const Field& field) const {
    if (seen.face >= 0) return unit(seen.face) * copysignf(1, dot(unit(seen.face), lamp.eye));
    return normalize(1e-6F * lamp.eye - field.differences(seen.surface) * lamp.per_length);
  }

  /// Adds the launch and the walls to what a ray saw.
  template <class Field>
  HOST_DEVICE Shade finish(const Sighting& seen, glm::vec3 origin, glm::ivec2 sample,
                           const Field& field) const {
    Shade shade = seen.colour;
    if (shade.w > 0) {
      const bool flat = overlay.look.technique == Technique::brightest;
      const float rule = overlay.ruled() && !flat && !overlay.look.backdrop
                             ? 0.5F * saturate((shade.w - Sighting::surface_alpha) * 3)
                             : 0;
      const glm::vec3 normal = rule > 0 ? normal_of(seen, field) : lamp.eye;
      shade = {overlay.on_data(Colour(shade), flat ? sqrtf(seen.light) * shade.w : seen.light,
                               seen.surface, normal, {0, 0, 0, rule}, sample),
               shade.w};
    }
    if (shade.w >= 1 || !overlay.look.walls) return shade;
    const Crossing walls = rays.cross(origin, overlay.shown);
    if (!walls.hits()) return shade;
    const glm::vec3 position = origin + rays.direction * walls.leave;
    return over(shade, {overlay.wall(position, walls.leave_face, sample), 1});
  }
};

/// The lit volume with no hole, at one sample to a pixel or fewer: what is drawn while it moves.
struct QuickVolumeShader : RayCaster {
  template <class Resources>
  HOST_DEVICE Shade shade_patch(glm::ivec2 sample, int /*fine*/, const Resources& resources) const {
    const glm::vec3 origin = rays.origin(sample);
    return finish(trace<QuickGatherer, false>(origin, 0.5F, resources), origin, sample, resources);
  }
};

/// Any technique that marches rays, as well as it can be drawn.
struct VolumeShader : RayCaster {
  static constexpr int taps_per_sample = 16;

  /// For each sample of a pixel, points to test for occlusion: a unit vector and a distance.
  Table<glm::vec4> taps;
  glm::vec3 per_spacing{1};
  float tap_depth = 1;  ///< The steps of matter that a tap stands for.
  bool shadowed = false;

  template <class Resources>
  HOST_DEVICE Sighting look_along(glm::vec3 origin, float lead, const Resources& resources) const {
    const FilledField<Resources> field{resources, overlay};
    if (overlay.look.technique == Technique::isosurface)
      return trace<IsosurfaceGatherer>(origin, lead, field);
    if (overlay.look.technique == Technique::brightest)
      return trace<BrightestGatherer>(origin, lead, field);
    return trace<FineGatherer>(origin, lead, field);
  }

  /// The mean of a patch's `fine` x `fine` samples.
  template <class Resources>
  HOST_DEVICE Shade shade_patch(glm::ivec2 patch, int fine, const Resources& resources) const {
    const FilledField<Resources> field{resources, overlay};
    Shade sum(0);
    bool met_data = false;
    for (int taken = 0; taken < fine * fine; ++taken) {
      const glm::ivec2 sample = patch * fine + glm::ivec2(taken & 1, (taken ^ taken >> 1) & 1);
      const glm::vec3 origin = rays.origin(sample);
      // The samples of a pixel start a quarter of a step apart.
      const float lead = fine == 1 ? 0.5F : 0.125F + 0.25F * static_cast<float>(taken);
      const Sighting seen = look_along(origin, lead, resources);
      Shade shade = finish(shadowed ? in_shadow(seen, taken, field) : seen, origin, sample, field);
      met_data = met_data || seen.colour.w > 0;
      // One diagonal comes first. Where it finds one plain colour, the other is not needed.
      if (taken == 1 && !met_data && dot(shade - sum, shade - sum) < 1e-5F) return shade;
      sum += shade;
    }
    return sum / static_cast<float>(fine * fine);
  }

 private:
  /// Ambient occlusion. Every pixel tests the same points about its normal, so there is no noise.
  template <class Field>
  HOST_DEVICE Sighting in_shadow(Sighting seen, int quarter, const Field& field) const {
    if (!seen.has_surface()) return seen;
    const glm::vec3 normal = normal_of(seen, field);
    float blocked = 0;
    for (int i = 0; i < taps_per_sample; ++i) {
      const glm::vec4 tap = taps.in(field.tables)[quarter * taps_per_sample + i];
      const glm::vec3 p = seen.surface + (normal * 1.25F + glm::vec3(tap)) * tap.w * per_spacing;
      if (!data.contains(p) || hole.contains(p)) continue;
      blocked +=
          opacity_of(transfer.depth(transfer.place(field.value(p)), field.tables) * tap_depth);
    }
    const float firmness = saturate((seen.colour.w - Sighting::surface_alpha) * 2);
    const float open = 1 - 1.35F * firmness * blocked / taps_per_sample;
    const float left = glm::max(open, 0.15F);
    seen.colour *= Shade(dimming(Colour(seen.colour), left), 1);
    seen.light *= left;
    return seen;
  }
};

struct SliceShader : RayCaster {
  HOST_DEVICE glm::vec3 normal() const { return abs(round(overlay.forward)); }

  /// Where a ray meets the slice.
  HOST_DEVICE glm::vec3 position(glm::vec3 origin) const {
    return mix(origin, (data.low + data.high) / 2.0F, normal());
  }

  template <class Resources>
  HOST_DEVICE Shade shade(glm::ivec2 sample, const Resources& resources) const {
    const glm::vec3 p = position(rays.origin(sample));
    if (!data.contains(p)) return Shade(0);
    const bool waiting = overlay.look.blocks_done >= 0 && !overlay.filled(p);
    const float place = saturate(transfer.place(resources.value(p)));
    Colour colour(transfer.material(place, resources.tables));
    if (waiting) colour = mix(overlay.look.wall_colour, Colour(0.5F), 0.6F * place);
    const Shade rule(Colour(0.6F), overlay.ruled() ? 0.4F : 0);
    return {overlay.on_data(colour, 0.35F + 0.65F * place, p, normal(), rule, sample), 1};
  }
};

/// Colours each pixel by the steps of its warp's slowest ray, so the loops that run it must work a
/// block at a time. Blocks start at `corner`.
struct StepsShader : RayCaster {
  glm::ivec2 corner{0};

  HOST_DEVICE glm::ivec2 block() const { return overlay.look.ray_block; }

  template <class Resources>
  HOST_DEVICE int steps(glm::ivec2 sample, const Resources& resources) const {
    return trace<QuickGatherer, false>(rays.origin(sample), 0.5F, resources).steps;
  }

  HOST_DEVICE Shade heat(int steps) const {
    if (steps == 0) return Shade(0);
    const glm::vec2 range = overlay.look.step_range;
    return {overlay.look.colours.at(log2f(static_cast<float>(steps) / range.x) /
                                    log2f(range.y / range.x)),
            1};
  }

  /// The blocks that have a thread in `area`.
  HOST_DEVICE Region blocks_over(const Region& area) const {
    return {(area.min - corner) / block(), (area.max - corner + block() - 1) / block()};
  }
};

/// Rays for a picture at this resolution.
RayCaster aim(const VolumePicture& picture, const Resolution& resolution, Tables& tables);

/// The shader that suits the picture's technique and the resolution.
std::variant<QuickVolumeShader, VolumeShader, SliceShader, StepsShader> prepare(
    const VolumePicture& picture, const Resolution& resolution, Tables& tables);

}  // namespace dim3viz
