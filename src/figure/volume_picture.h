#pragma once

#include <memory>

#include "figure/colouring.h"
#include "figure/geometry.h"
#include "figure/ownership.h"
#include "figure/voxels.h"

namespace dim3viz {

enum class Technique : std::uint8_t {
  lit,         ///< Voxels glow and absorb, lit by their gradient.
  brightest,   ///< The largest value on each ray.
  isosurface,  ///< Where the values first pass the threshold.
  slice,       ///< The middle of `shown`, along the axis that the camera looks down.
  steps        ///< How many steps the slowest ray of each warp takes to draw `lit`.
};

/// How a volume is drawn, and the launch over it. Voxel (i, j, k) spans (i, j, k) to (i+1, j+1,
/// k+1).
struct VolumeLook {
  Technique technique = Technique::lit;
  Projection projection;  ///< Of voxel coordinates times `spacing`.
  glm::dvec3 spacing{1};
  Bounds shown;  ///< In voxels. Its far walls are drawn; it may reach past the data.
  Bounds hole;   ///< Left out.
  Bounds core;   ///< Unless this is empty, what lies outside it takes `halo_colour`.

  Ramp colours;         ///< From `threshold` to `ceiling`; or by the logarithm of the steps.
  float threshold = 0;  ///< Fraction of the range below which voxels are clear.
  float ceiling = 1;
  float opacity = 1;
  bool shadows = false;  ///< Ambient occlusion, in a picture with several samples to a pixel.

  Ownership owners;
  bool all_reached = true;
  double blocks_done = -1;  ///< Unless negative, only the voxels of so many blocks are drawn.
  Colouring tint;
  float tint_strength = 0;
  Dim3 ruled{0};                ///< Lines are drawn every so many voxels; none if 0.
  bool ruled_by_block = false;  ///< But only between the voxels of different blocks.

  bool backdrop = false;  ///< It is behind another picture: no lines on its data, and no picking.
  bool walls = true;
  Colour wall_colour{0};
  Colour rule_colour{0};
  Colour unreached_colour{0};
  Colour halo_colour{0};

  glm::uvec2 ray_block{8, 16};  ///< `blockDim` of the kernel that draws this.
  glm::vec2 step_range{1, 2};   ///< The counts at either end of `colours`.
};

/// Points (place, strength), both from 0 to 1 and in order of place, joined by straight lines.
using OpacityCurve = std::vector<glm::dvec2>;

inline double strength_at(const OpacityCurve& curve, double place) {
  glm::dvec2 before{0, curve.front().y};
  for (const glm::dvec2& point : curve) {
    if (place < point.x)
      return glm::mix(before.y, point.y, (place - before.x) / (point.x - before.x));
    before = point;
  }
  return before.y;
}

struct VolumePicture {
  VolumeLook look;
  OpacityCurve curve;  ///< From `threshold` to `ceiling`.
  std::shared_ptr<const Voxels> voxels;
  std::shared_ptr<const Census> census;  ///< Whose table `look.owners` reads, if any.
};

}  // namespace dim3viz
