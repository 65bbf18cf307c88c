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

  template <class R>
  HOST_DEVICE R place(R value) const {
    return (value - threshold) * gain;
  }

  template <class R>
  HOST_DEVICE Vec4<R> material(R place, const std::byte* tables) const {
    return look_up(materials.in(tables), entry(place));
  }

  template <class R>
  HOST_DEVICE R depth(R place, const std::byte* tables) const {
    return place > 0 ? look_up(depths.in(tables), entry(place)) : 0.0F;
  }

 private:
  template <class R>
  HOST_DEVICE static Integers<R> entry(R place) {
    return truncated(saturate(place) * (size - 1) + 0.5F);
  }
};

/// 1 - exp(-depth), near enough.
template <class R>
HOST_DEVICE R opacity_of(R depth) {
  return 1 - 1 / (1 + depth * (1 + depth * (0.5F + depth * 0.2F)));
}

/// Shade is lit by light that has bounced off the same colour, so it is richer, not muddy.
template <class R>
HOST_DEVICE Vec3<R> dimming(Vec3<R> colour, R light) {
  const Vec3<R> square = colour * colour;
  return square * square * (0.2F - 0.2F * light) + light;
}

template <class R>
struct Lighting {
  R diffuse, gloss;

  HOST_DEVICE Vec3<R> on(Vec3<R> colour) const {
    const Vec3<R> lit = colour * dimming(colour, diffuse) + gloss;
    return {saturate(lit.x), saturate(lit.y), saturate(lit.z)};
  }
};

/// A key light over the viewer's left shoulder, and a weak one from the viewer. Directions are in
/// model coordinates.
struct Lamp {
  glm::vec3 light{0}, halfway{0}, eye{0};
  glm::vec3 per_length{1};  ///< Turns differences between voxels into a gradient.

  /// The differences across a cut that is square to this axis.
  template <class R>
  HOST_DEVICE static Vec3<R> cliff(R axis) {
    return unit(axis) * 1e6F;
  }

  /// `differences` are central ones, of two voxels' length.
  template <class R>
  HOST_DEVICE Lighting<R> shine(Vec3<R> differences) const {
    const Vec3<R> gradient = differences * per_length;
    const R square = inner(gradient, gradient) + 1e-20F, shrink = inverse_root(square);
    // It is 0 in a flat region, which has no direction to be lit by.
    const R definite = saturate(square * shrink);
    const R facing = inner(gradient, eye) * shrink;
    const R key = saturate(inner(gradient, light) * with_sign(0.8F * shrink, facing) + 0.2F);
    // Below this the power is too small to see, and soon too small for a CPU to work out quickly.
    R gloss = greater(magnitude(inner(gradient, halfway) * shrink), 0.5F);
    for (int i = 0; i < 6; ++i) gloss *= gloss;
    return {blend(0.95F, 0.3F + 0.58F * key + 0.3F * magnitude(facing), definite),
            0.3F * gloss * definite};
  }
};

}  // namespace dim3viz
