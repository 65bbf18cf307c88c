#pragma once

// What a volume's values look like: their colour and opacity, and the light on them.

#include "figure/colouring.h"
#include "raster/volume/rays.h"

namespace dim3viz {

/// Colour and opacity from the threshold to the ceiling.
struct Transfer {
  static constexpr int size = 1024;

  float threshold = 0;
  float gain = 1;              ///< 1 / (ceiling - threshold)
  float smooth = 0;            ///< Samples in a row that differ by less than this are lit alike.
  Table<glm::vec4> materials;  ///< Colour, and the opacity of one step.
  Table<float> depths;         ///< The optical depth of one step.

  HOST_DEVICE float place(float value) const { return (value - threshold) * gain; }

  HOST_DEVICE static int entry(float place) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative.
    return static_cast<int>(saturate(place) * (size - 1) + 0.5F);
  }

  HOST_DEVICE glm::vec4 material(float place, const std::byte* tables) const {
#ifdef __CUDA_ARCH__
    // GLM's vectors are not aligned, so the compiler would load each component apart.
    const float4 m = __ldg(reinterpret_cast<const float4*>(materials.in(tables)) + entry(place));
    return {m.x, m.y, m.z, m.w};
#else
    return materials.in(tables)[entry(place)];
#endif
  }

  HOST_DEVICE float depth(float place, const std::byte* tables) const {
    return place > 0 ? depths.in(tables)[entry(place)] : 0;
  }
};

/// 1 - exp(-depth), near enough.
HOST_DEVICE inline float opacity_of(float depth) {
  return 1 - 1 / (1 + depth * (1 + depth * (0.5F + depth * 0.2F)));
}

/// Shade is lit by light that has bounced off the same colour, so it is richer, not muddy.
HOST_DEVICE inline Colour dimming(Colour colour, float light) {
  const Colour square = colour * colour;
  return light + (0.2F - 0.2F * light) * square * square;
}

struct Lighting {
  float diffuse = 1;
  float gloss = 0;

  HOST_DEVICE Colour on(Colour colour) const {
    const Colour lit = colour * dimming(colour, diffuse) + gloss;
    return {saturate(lit.x), saturate(lit.y), saturate(lit.z)};
  }
};

/// A key light over the viewer's left shoulder, and a weak one from the viewer. Directions are in
/// model coordinates.
struct Lamp {
  glm::vec3 light{0}, halfway{0}, eye{0};
  glm::vec3 per_length{1};  ///< Turns differences between voxels into a gradient.

  /// `definite` is 0 in a flat region, which has no direction to be lit by.
  HOST_DEVICE Lighting shine(glm::vec3 normal, float definite = 1) const {
    const float facing = dot(normal, eye);
    const float key = saturate(dot(normal, light) * copysignf(0.8F, facing) + 0.2F);
    float gloss = dot(normal, halfway);
    for (int i = 0; i < 6; ++i) gloss *= gloss;
    return {glm::mix(0.95F, 0.3F + 0.58F * key + 0.3F * fabsf(facing), definite),
            0.3F * gloss * definite};
  }

  /// `differences` are central ones, of two voxels' length.
  HOST_DEVICE Lighting shine_on_slope(glm::vec3 differences) const {
    const glm::vec3 gradient = differences * per_length;
    const float square = dot(gradient, gradient) + 1e-20F;
    const float shrink = 1 / sqrtf(square);
    return shine(gradient * shrink, saturate(square * shrink));
  }
};

}  // namespace dim3viz
