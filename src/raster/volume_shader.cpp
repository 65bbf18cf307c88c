#include "raster/volume_shader.h"

#include <cmath>

namespace dim3viz {
namespace {

/// `step` is in voxels. The opacity does not depend on it, as each entry is corrected for its
/// length.
std::vector<glm::vec4> transfer_table(const VolumeLook& look, float step) {
  const float densest = 0.01F * std::pow(400.0F, look.opacity);  // extinction per voxel
  std::vector<glm::vec4> table;
  for (int i = 0; i < VolumeShader::transfer_size; ++i) {
    const float fraction = static_cast<float>(i) / (VolumeShader::transfer_size - 1);
    const float extinction = densest * glm::smoothstep(0.0F, 0.2F, fraction);
    table.emplace_back(look.colours.at(fraction), 1 - std::exp(-extinction * step));
  }
  return table;
}

}  // namespace

VolumeShader prepare(const VolumePicture& picture, const Resolution& resolution, Tables& tables) {
  const VolumeLook& look = picture.look;
  const Projection& p = look.projection;
  const float sample = resolution.units_per_sample;
  const bool coarse = sample > resolution.units_per_pixel;
  const double step = coarse ? 1.0 : 0.5;

  VolumeShader shader;
  shader.look = look;
  shader.size = picture.voxels->size;
  shader.spacing = look.spacing;
  // Just short of the boundary would leave the last sliver of a covered volume unreached.
  const glm::vec3 reach(look.launch.reach());
  const glm::bvec3 covers = greaterThanEqual(reach, glm::vec3(shader.size));
  shader.reach =
      look.mapping == Mapping::grid_stride ? glm::vec3(1e9F) : mix(reach, glm::vec3(1e9F), covers);
  shader.origin = p.unproject(glm::dvec2(sample / 2)) / look.spacing;
  shader.right = p.right * (sample / p.scale) / look.spacing;
  shader.down = p.down * (sample / p.scale) / look.spacing;
  shader.direction = normalize(p.forward / look.spacing) * step;
  shader.inverse = 1.0F / shader.direction;
  shader.page_right = p.right;
  shader.page_down = p.down;
  shader.forward = p.forward;
  shader.light = normalize(-p.forward - 0.8 * p.down - 0.35 * p.right);
  shader.halfway = normalize(glm::dvec3(shader.light) - p.forward);
  shader.voxel_units = look.spacing * p.scale;
  shader.rule_strength =
      smoothstep(3.0F, 9.0F, shader.voxel_units * glm::vec3(look.ruled) / std::max(sample, 1.0F));
  shader.units_per_sample = sample;
  shader.hurried = coarse;
  shader.jittered = sample < resolution.units_per_pixel;
  shader.transfer = tables.add(transfer_table(look, static_cast<float>(step)));
  return shader;
}

}  // namespace dim3viz
