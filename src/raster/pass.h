#pragma once

// The loop body that the CPU's threads and the GPU's kernels share.

#include "raster/pixel.h"

namespace dim3viz {

/// How densely a shader is sampled. One of the two is 1.
struct Sampling {
  int fine = 1;    ///< Samples along each side of a pixel: 1 or 2.
  int coarse = 1;  ///< Pixels along each side of a sample.

  double per_pixel() const { return static_cast<double>(fine * fine) / (coarse * coarse); }
  bool operator==(const Sampling&) const = default;
};

inline constexpr Sampling best_sampling{.fine = 2};

/// A patch is what one thread paints: a pixel, or a square of them when sampling is coarse.
HOST_DEVICE inline Region patches(const Region& region, Sampling sampling) {
  return {region.min / sampling.coarse, (region.max + sampling.coarse - 1) / sampling.coarse};
}

/// The mean of a patch's samples, unless the shader has its own way to take them.
template <class Shader, class Resources>
HOST_DEVICE Shade shade_patch(const Shader& shader, const Resources& resources, int fine,
                              glm::ivec2 patch) {
  if constexpr (requires { shader.shade_patch(patch, fine, resources); }) {
    return shader.shade_patch(patch, fine, resources);
  } else {
    // One diagonal of the pixel comes first. Where its two samples agree, the other is not needed.
    Shade shade(0);
    int taken = 0;
    for (bool enough = false; !enough;) {
      const glm::ivec2 corner(taken & 1, (taken ^ taken >> 1) & 1);
      const Shade sample = shader.shade(patch * fine + corner, resources);
      const Shade apart = sample - shade;
      shade += sample;
      ++taken;
      enough = taken == fine * fine || (taken == 2 && dot(apart, apart) < 1e-5F);
    }
    return shade * (1.0F / static_cast<float>(taken));
  }
}

/// `Target` has `load(pixel)` and `store(pixel, value)`.
template <class Target>
HOST_DEVICE void store_patch(Shade shade, const Target& target, const Region& region,
                             Sampling sampling, glm::ivec2 patch) {
  if (shade.w == 0) return;
  const Pixel packed = pack(shade);
  const Region pixels =
      Region{patch * sampling.coarse, (patch + 1) * sampling.coarse}.within(region);
  for (int y = pixels.min.y; y < pixels.max.y; ++y) {
    for (int x = pixels.min.x; x < pixels.max.x; ++x) {
      target.store({x, y}, shade.w >= 1 ? packed : pack(over(shade, unpack(target.load({x, y})))));
    }
  }
}

template <class Shader, class Resources, class Target>
HOST_DEVICE void paint_patch(const Shader& shader, const Resources& resources, const Target& target,
                             const Region& region, Sampling sampling, glm::ivec2 patch) {
  store_patch(shade_patch(shader, resources, sampling.fine, patch), target, region, sampling,
              patch);
}

}  // namespace dim3viz
