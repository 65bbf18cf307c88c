#include "raster/volume_shader.h"

#include <cmath>
#include <numbers>

namespace dim3viz {
namespace {

/// Rounding must not lift a volume's background above a threshold of 0.
constexpr float least_threshold = 3.0F / 65535;

VoxelBox box_of(const Bounds& bounds) {
  if (!all(lessThan(bounds.low, bounds.high))) return {};
  return {bounds.low, bounds.high};
}

/// `step` is in voxels. The opacity does not depend on it, as each entry is corrected for it.
Transfer transfer_of(const VolumePicture& picture, float step, Tables& tables) {
  const VolumeLook& look = picture.look;
  const float densest = 0.01F * std::pow(400.0F, look.opacity);  // extinction per voxel
  std::vector<glm::vec4> materials;
  std::vector<float> depths;
  for (int i = 0; i < Transfer::size; ++i) {
    const float place = static_cast<float>(i) / (Transfer::size - 1);
    // Squared, since the eye tells faint hazes apart better than dense ones.
    const auto strength = static_cast<float>(strength_at(picture.curve, place));
    depths.push_back(look.technique == Technique::isosurface
                         ? std::min(20 * place, 1.0F)
                         : densest * strength * strength * step);
    materials.emplace_back(look.colours.at(place), 1 - std::exp(-depths.back()));
  }
  const float threshold = std::max(look.threshold, least_threshold);
  return {.threshold = look.technique == Technique::slice ? look.threshold : threshold,
          .gain = 1 / std::max(look.ceiling - look.threshold, 1e-6F),
          .smooth = step < 1 ? 0.03F * (look.ceiling - look.threshold) : 1,
          .materials = tables.add(materials),
          .depths = tables.add(depths)};
}

Rays rays_of(const VolumeLook& look, double sample, double step) {
  const Projection& p = look.projection;
  glm::dvec3 direction = normalize(p.forward / look.spacing) * step;
  direction = mix(direction, glm::dvec3(1e-20), lessThan(abs(direction), glm::dvec3(1e-15)));
  return {.first = p.unproject(glm::dvec2(sample / 2)) / look.spacing,
          .right = p.right * (sample / p.scale) / look.spacing,
          .down = p.down * (sample / p.scale) / look.spacing,
          .direction = direction,
          .inverse = 1.0 / direction};
}

Lamp lamp_of(const VolumeLook& look, const Transfer& transfer) {
  const Projection& p = look.projection;
  const glm::dvec3 light = normalize(-p.forward - 0.8 * p.down - 0.45 * p.right);
  // A slope that crosses the window in 600 voxels or fewer counts in full.
  const glm::dvec3 spacing = look.spacing / static_cast<double>(smallest(look.spacing));
  return {.light = light,
          .halfway = normalize(light - p.forward),
          .eye = -p.forward,
          .per_length = 300.0 * transfer.gain / spacing};
}

LaunchOverlay overlay_of(const VolumePicture& picture, float sample) {
  const VolumeLook& look = picture.look;
  const Projection& p = look.projection;
  const glm::vec3 voxel_units = look.spacing * p.scale, period = max(look.ruled, 1U);
  // Blocks that are not boxes are taken to be some voxels wide.
  const glm::vec3 apart = voxel_units * (look.ruled_by_block ? glm::vec3(6) : period);
  return {.look = look,
          .shown = box_of(look.shown),
          .core = box_of(look.core),
          .size = picture.voxels->size,
          .page_right = p.right,
          .page_down = p.down,
          .forward = p.forward,
          .voxel_units = voxel_units,
          .period = period,
          .rule_strength = smoothstep(2.0F, 20.0F, apart / std::max(sample, 1.0F)),
          .units_per_sample = sample};
}

/// A spiral over the sphere, at distances from `nearest` to `furthest`, dealt out to four samples.
std::vector<glm::vec4> occlusion_taps(float nearest, float furthest) {
  constexpr int each = VolumeShader::taps_per_sample, count = 4 * each;
  std::vector<glm::vec4> taps(count);
  for (int i = 0; i < count; ++i) {
    const auto n = static_cast<float>(i);
    const float z = 1 - (2 * n + 1) / count, across = std::sqrt(1 - z * z);
    const float angle = n * 2 * std::numbers::pi_v<float> / std::numbers::phi_v<float>;
    const float part = glm::fract(n * std::numbers::sqrt2_v<float>);
    taps[i % 4 * each + i / 4] = {across * std::cos(angle), across * std::sin(angle), z,
                                  glm::mix(nearest, furthest, part * part)};
  }
  return taps;
}

VolumeShader refined(const RayCaster& caster, const VolumePicture& picture, bool at_rest,
                     Tables& tables) {
  const VolumeLook& look = picture.look;
  VolumeShader shader{caster};
  shader.shadowed = look.shadows && at_rest && look.technique != Technique::brightest;
  if (!shader.shadowed) return shader;
  const float extent = largest(look.shown.size() * look.spacing);
  shader.taps = tables.add(occlusion_taps(0.01F * extent, 0.1F * extent));
  shader.per_spacing = 1.0 / look.spacing;
  shader.tap_depth = 6;
  return shader;
}

}  // namespace

RayCaster aim(const VolumePicture& picture, const Resolution& resolution, Tables& tables) {
  const VolumeLook& look = picture.look;
  const float sample = resolution.units_per_sample;
  const bool hurried = sample > resolution.units_per_pixel && look.technique != Technique::steps;
  const float step = hurried ? 1.0F : 0.5F;
  const Rays rays = rays_of(look, sample, step);
  const Transfer transfer = transfer_of(picture, step, tables);
  return {.rays = rays,
          .data = box_of({look.shown.low, min(look.shown.high, glm::dvec3(picture.voxels->size))}),
          .hole = box_of(look.hole),
          .sight = {transfer.threshold, lessThan(rays.direction, glm::vec3(0))},
          .transfer = transfer,
          .lamp = lamp_of(look, transfer),
          .overlay = overlay_of(picture, sample)};
}

std::variant<QuickVolumeShader, VolumeShader, SliceShader, StepsShader> prepare(
    const VolumePicture& picture, const Resolution& resolution, Tables& tables) {
  const VolumeLook& look = picture.look;
  const RayCaster caster = aim(picture, resolution, tables);
  const bool at_rest = resolution.units_per_sample < resolution.units_per_pixel;
  if (look.technique == Technique::steps) return StepsShader{caster, resolution.samples.min};
  if (look.technique == Technique::slice) return SliceShader{caster};
  if (look.technique == Technique::lit && !at_rest && look.blocks_done < 0 && caster.hole.empty())
    return QuickVolumeShader{caster};
  return refined(caster, picture, at_rest, tables);
}

}  // namespace dim3viz
