#pragma once

// The shaders that draw a `VolumePicture`. Their `Resources` supply `value(position)`, filtered and
// from 0 to 1, its central `differences(position, wanted)`, and the `clearance` for their `sight`.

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

  /// The part of a ray that is in the data: before the hole, or if `part` is 1 behind it. `lead` is
  /// the part of a step by which its first sample lies inside.
  template <bool holed, class R>
  HOST_DEVICE RaySpan<R> span(Vec3<R> origin, float lead, int part) const {
    Crossing<R> whole = rays.cross(origin, data);
    if (data.empty()) whole.leave = whole.enter;
    if (!holed || hole.empty()) return span_of(rays, origin, whole, lead);
    const Crossing<R> gap = rays.cross(origin, hole);
    const Mask<R> split = gap.hits() && gap.enter < whole.leave && gap.leave > whole.enter;
    const Crossing<R> before{whole.enter, split ? gap.enter : whole.leave, whole.enter_face},
        behind{split ? gap.leave : whole.leave, whole.leave, gap.leave_face};
    return span_of(rays, origin, part == 0 ? before : behind, lead);
  }

  HOST_DEVICE int parts() const { return hole.empty() ? 1 : 2; }

  template <template <class, class> class Gather, bool holed = true, class Field>
  HOST_DEVICE Sighting<float> trace(glm::vec3 origin, float lead, const Field& field) const {
    Sighting<float> seen;
    for (int part = 0; part < (holed ? parts() : 1); ++part) {
      const RaySpan<float> along = span<holed>(origin, lead, part);
      if (!(along.length + lead > 0)) continue;
      Gather<float, Field> gather{{rays, transfer, lamp, field, along, seen}};
      seen.steps += 1 + march(rays, along, transfer.threshold, field, gather);
    }
    seen.round_up(Gather<float, Field>::opaque);
    return seen;
  }

  /// Points out of the surface.
  template <class R, class Field>
  HOST_DEVICE Vec3<R> normal_of(Mask<R> wanted, const Sighting<R>& seen, const Field& field) const {
    const Vec3<R> axis = unit(seen.face);
    const Vec3<R> of_cut = axis * with_sign(spread<R>(1), inner(axis, lamp.eye));
    const Mask<R> sloped = wanted && seen.face < 0;
    if (!some(sloped)) return of_cut;
    const Vec3<R> out =
        1e-6F * lamp.eye - field.differences(seen.surface, sloped) * lamp.per_length;
    return choose<R>(sloped, out * inverse_root(inner(out, out)), of_cut);
  }

  /// Adds the launch and the walls to what a ray saw.
  template <class R, class Field>
  HOST_DEVICE Vec4<R> finish(const Sighting<R>& seen, Vec3<R> origin, Vec2<R> sample,
                             const Field& field) const {
    Vec3<R> colour(seen.colour);
    const R alpha = seen.colour.w;
    if (const Mask<R> met = alpha > 0; some(met)) {
      const bool flat = overlay.look.technique == Technique::brightest;
      const R rule = overlay.ruled() && !flat && !overlay.look.backdrop
                         ? 0.5F * saturate((alpha - surface_alpha) * 3)
                         : R{};
      const R white = flat ? seen.light * inverse_root(seen.light + 1e-12F) * alpha : seen.light;
      colour = overlay.on_data(met, colour, white, seen.surface, normal_of(rule > 0, seen, field),
                               Colour(0), rule, sample);
    }
    if (!overlay.look.walls || !some(alpha < 1)) return {colour, alpha};
    const Crossing<R> walls = rays.cross(origin, overlay.shown);
    const Mask<R> walled = walls.hits() && alpha < 1;
    if (!some(walled)) return {colour, alpha};
    const Vec3<R> wall =
        overlay.wall(walled, origin + rays.direction * walls.leave, walls.leave_face, sample);
    return {choose<R>(walled, colour + wall * (1 - alpha), colour), walled ? 1.0F : alpha};
  }
};

/// The lit volume with no hole, at one sample to a pixel or fewer: what is drawn while it moves.
struct QuickVolumeShader : RayCaster {
  template <class Resources>
  HOST_DEVICE Shade shade_patch(glm::ivec2 patch, int /*fine*/, const Resources& resources) const {
    const glm::vec2 sample(patch);
    const glm::vec3 origin = rays.origin(sample);
    return finish(trace<QuickGatherer, false>(origin, 0.5F, resources), origin, sample, resources);
  }
};

/// The mean of a patch's `fine` x `fine` samples.
template <class R>
struct PatchMean {
  Vec4<R> sum{R{}};
  Mask<R> met_data{}, settled{};

  HOST_DEVICE static Vec2<R> sample(Vec2<R> patch, int fine, int taken) {
    return patch * as_floats(fine) + glm::vec2(taken & 1, (taken ^ taken >> 1) & 1);
  }

  /// The samples of a pixel start a quarter of a step apart.
  HOST_DEVICE static float lead(int fine, int taken) {
    return fine == 1 ? 0.5F : 0.125F + 0.25F * as_floats(taken);
  }

  /// One diagonal comes first. Where it finds one plain colour, the other is not needed.
  HOST_DEVICE void add(int fine, int taken, Vec4<R> shade, const Sighting<R>& seen) {
    const Vec4<R> share = shade * (1 / as_floats(fine * fine)), apart = share - sum;
    met_data = met_data || seen.colour.w > 0;
    sum = choose<R>(settled, sum, sum + share);
    if (taken != 1) return;
    settled = !met_data && inner(apart, apart) + apart.w * apart.w < 1e-5F / 16;
    sum = choose<R>(settled, shade, sum);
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
  HOST_DEVICE Sighting<float> look_along(glm::vec3 origin, float lead,
                                         const Resources& resources) const {
    const FilledField<Resources> field{resources, overlay};
    if (overlay.look.technique == Technique::isosurface)
      return trace<IsosurfaceGatherer>(origin, lead, field);
    if (overlay.look.technique == Technique::brightest)
      return trace<BrightestGatherer>(origin, lead, field);
    return trace<FineGatherer>(origin, lead, field);
  }

  /// The shade of a patch's sample number `taken`.
  template <class R, class Field>
  HOST_DEVICE Vec4<R> shade_of(Sighting<R> seen, Vec2<R> sample, int taken,
                               const Field& field) const {
    if (shadowed && some(seen.has_surface())) add_shadow(seen, taken, field);
    return finish(seen, rays.origin(sample), sample, field);
  }

  template <class Resources>
  HOST_DEVICE Shade shade_patch(glm::ivec2 patch, int fine, const Resources& resources) const {
    const FilledField<Resources> field{resources, overlay};
    PatchMean<float> mean;
    for (int taken = 0; taken < fine * fine && !mean.settled; ++taken) {
      const glm::vec2 sample = mean.sample(patch, fine, taken);
      const Sighting<float> seen =
          look_along(rays.origin(sample), mean.lead(fine, taken), resources);
      mean.add(fine, taken, shade_of(seen, sample, taken, field), seen);
    }
    return mean.sum;
  }

 private:
  /// Ambient occlusion. Every pixel tests the same points about its normal, so there is no noise.
  template <class R, class Field>
  HOST_DEVICE void add_shadow(Sighting<R>& seen, int quarter, const Field& field) const {
    const Vec3<R> lift = normal_of(seen.has_surface(), seen, field) * 1.25F;
    R blocked{};
    for (int i = 0; i < taps_per_sample; ++i) {
      const glm::vec4 tap = taps.in(field.tables)[quarter * taps_per_sample + i];
      const Vec3<R> p = seen.surface + (lift + glm::vec3(tap)) * (tap.w * per_spacing);
      const Mask<R> in_data = seen.has_surface() && data.contains(p) && !hole.contains(p);
      if (!some(in_data)) continue;
      const R place = transfer.place(field.value(p));
      if (const Mask<R> dense = in_data && place > 0; some(dense))
        blocked += dense ? opacity_of(transfer.depth(place, field.tables) * tap_depth) : 0.0F;
    }
    const R firmness = saturate((seen.colour.w - surface_alpha) * 2);
    const R left = greater(1 - 1.35F * firmness * blocked / taps_per_sample, 0.15F);
    const Vec3<R> colour(seen.colour);
    seen.colour = {colour * dimming(colour, left), seen.colour.w};
    seen.light *= left;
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
    const glm::vec3 p = position(rays.origin(glm::vec2(sample)));
    if (!data.contains(p)) return Shade(0);
    const bool waiting = overlay.look.blocks_done >= 0 && !overlay.filled(p);
    const float place = saturate(transfer.place(resources.value(p)));
    Colour colour(transfer.material(place, resources.tables));
    if (waiting) colour = mix(overlay.look.wall_colour, Colour(0.5F), 0.6F * place);
    return {overlay.on_data(true, colour, 0.35F + 0.65F * place, p, normal(), Colour(0.6F),
                            overlay.ruled() ? 0.4F : 0, glm::vec2(sample)),
            1};
  }
};

/// Colours each pixel by the steps of its warp's slowest ray, so the loops that run it must work a
/// block at a time. Blocks start at `corner`.
struct StepsShader : RayCaster {
  glm::ivec2 corner{0};

  HOST_DEVICE glm::ivec2 block() const { return overlay.look.ray_block; }

  template <class Resources>
  HOST_DEVICE int steps(glm::ivec2 sample, const Resources& resources) const {
    const glm::vec3 origin = rays.origin(glm::vec2(sample));
    return truncated(trace<QuickGatherer, false>(origin, 0.5F, resources).steps);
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
