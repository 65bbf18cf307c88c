#include "raster/solid_shader.h"

namespace dim3viz {

SolidShader prepare(const Solid& solid, const Resolution& resolution, Tables& /*tables*/) {
  const Projection& p = solid.projection;
  SolidShader shader{.solid = solid, .units_per_sample = resolution.units_per_sample};
  const glm::dvec3 light = normalize(-0.75 * p.forward - 0.6 * p.down - 0.3 * p.right);
  for (int face = 0; face < 3; ++face) {
    const double facing = p.forward[face] > 0 ? -light[face] : light[face];
    shader.brightness[face] = static_cast<float>(std::min(1.0, 0.76 + 0.36 * facing));
    for (int across = 0; across < 3; ++across) {
      if (across == face) continue;
      // A face's area on the page, over the length of the edge there.
      const int along = 3 - face - across;
      const double edge = std::hypot(p.right[along], p.down[along]);
      shader.edge_scale[face][across] =
          static_cast<float>(p.scale * std::abs(p.forward[face]) / edge);
    }
  }
  const double hairline = std::max(1.0F, resolution.units_per_sample);
  shader.edge_strength = static_cast<float>(0.45 * glm::smoothstep(3.0, 10.0, p.scale / hairline));
  float longest = 0;
  for (const SolidAxis& axis : solid.axes) longest = std::max(longest, axis.block_pitch);
  shader.depth_scale = 0.6F / longest;
  return shader;
}

}  // namespace dim3viz
