#include "volume/generators.h"

#include <tbb/parallel_for.h>

#include <array>
#include <cmath>

namespace dim3viz {
namespace {

/// Samples `field` at voxel centres. The volume is centred on 0 and its longest axis spans -1 to 1.
template <class T = float, class Field>
Volume sample(Dim3 size, const Field& field) {
  constexpr bool whole = std::is_integral_v<T>;
  constexpr float top = whole ? 65535 : 1;
  Volume volume = plan_volume(size, whole ? VoxelType::uint16 : VoxelType::float32);
  volume.slope = 1.0 / top;
  volume.bytes.resize(volume.voxel_count() * sizeof(T));
  const auto longest = static_cast<float>(std::max({size.x, size.y, size.z}));
  tbb::parallel_for(0U, size.z, [&](unsigned z) {
    for (unsigned y = 0; y < size.y; ++y) {
      for (unsigned x = 0; x < size.x; ++x) {
        const glm::vec3 point = (glm::vec3(x, y, z) * 2.0F + 1.0F - glm::vec3(size)) / longest;
        const auto value = static_cast<T>(std::min(field(point), 1.0F) * top);
        std::memcpy(&volume.bytes[linear<std::size_t>({x, y, z}, size) * sizeof value], &value,
                    sizeof value);
      }
    }
  });
  return volume;
}

struct Ellipsoid {
  float density;
  glm::vec3 radii;
  glm::vec3 centre;
  glm::vec2 x_axis;
};

Ellipsoid ellipsoid(float density, glm::vec3 radii, glm::vec3 centre, float degrees_about_z) {
  const float angle = glm::radians(degrees_about_z);
  return {density, radii, centre, {std::cos(angle), std::sin(angle)}};
}

}  // namespace

Volume shepp_logan_phantom(Dim3 size) {
  // The geometry of Kak and Slaney, Principles of Computerized Tomographic Imaging.
  const std::array parts{
      ellipsoid(1.0F, {0.69, 0.92, 0.9}, {0, 0, 0}, 0),
      ellipsoid(-0.8F, {0.6624, 0.874, 0.88}, {0, 0, 0}, 0),
      ellipsoid(-0.2F, {0.41, 0.16, 0.21}, {-0.22, 0, -0.25}, 108),
      ellipsoid(-0.2F, {0.31, 0.11, 0.22}, {0.22, 0, -0.25}, 72),
      ellipsoid(0.2F, {0.21, 0.25, 0.5}, {0, 0.35, -0.25}, 0),
      ellipsoid(0.2F, {0.046, 0.046, 0.046}, {0, 0.1, -0.25}, 0),
      ellipsoid(0.1F, {0.046, 0.023, 0.02}, {-0.08, -0.65, -0.25}, 0),
      ellipsoid(0.1F, {0.046, 0.023, 0.02}, {0.06, -0.65, -0.25}, 90),
      ellipsoid(0.2F, {0.056, 0.04, 0.1}, {0.06, -0.105, 0.625}, 90),
      ellipsoid(-0.2F, {0.056, 0.056, 0.1}, {0, 0.1, 0.625}, 0),
  };
  // Edges are blurred, as a scanner would. Filtering a sharper one leaves rings on its surface.
  const float blur = 1.45F / static_cast<float>(std::max({size.x, size.y, size.z}));
  return sample(size, [&](glm::vec3 point) {
    float density = 0;
    for (const Ellipsoid& e : parts) {
      const glm::vec3 d = point - e.centre;
      const glm::vec3 p =
          glm::vec3(d.x * e.x_axis.x + d.y * e.x_axis.y, d.y * e.x_axis.x - d.x * e.x_axis.y, d.z) /
          e.radii;
      const float r = length(p);
      const float outside = r < 0.1F ? -1 : r * (r - 1) / length(p / e.radii);
      if (outside < 12 * blur)
        density += e.density / (1 + std::exp(std::max(outside / blur, -20.0F)));
    }
    return std::max(density, 0.0F);
  });
}

Volume scattered_seeds(Dim3 size) {
  // A centre and a radius.
  constexpr std::array<glm::vec4, 5> balls{{{-0.08, 0.05, 0.02, 0.36},
                                            {0.5, -0.35, -0.4, 0.24},
                                            {-0.52, -0.42, -0.45, 0.2},
                                            {0.42, 0.4, 0.48, 0.22},
                                            {-0.5, 0.2, 0.56, 0.17}}};
  return sample(size, [&](glm::vec3 point) {
    float density = 0;
    for (const glm::vec4& ball : balls)
      density +=
          1 - glm::smoothstep(ball.w - 0.05F, ball.w + 0.05F, distance(point, glm::vec3(ball)));
    // A hash of the place, so that the grain is the same on every machine.
    const glm::uvec3 place((point + 1.0F) * 512.0F);
    std::uint32_t noise = (place.x | place.y << 10U | place.z << 20U) * 0x9e3779b1U;
    for (int round = 0; round < 2; ++round) noise = (noise ^ noise >> 15U) * 0x85ebca6bU;
    return density * ((noise >> 24U) < 64 ? 1.0F : 0.45F);
  });
}

Volume hydrogen_orbital(Dim3 size, VoxelType type) {
  constexpr float half_width = 22;                       // Bohr radii
  const float peak = 2 * 6.0F * 6.0F * std::exp(-2.0F);  // on the z axis at r = 6
  const auto field = [&](glm::vec3 point) {
    const glm::vec3 p = point * half_width;
    return std::abs(3 * p.z * p.z - dot(p, p)) * std::exp(-length(p) / 3) / peak;
  };
  return type == VoxelType::uint16 ? sample<std::uint16_t>(size, field) : sample(size, field);
}

}  // namespace dim3viz
