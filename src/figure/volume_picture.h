#pragma once

#include <memory>

#include "figure/colouring.h"
#include "figure/geometry.h"
#include "figure/voxels.h"
#include "launch/coverage.h"

namespace dim3viz {

/// How a volume is drawn, and the launch over it. Voxel (i, j, k) spans (i, j, k) to (i+1, j+1,
/// k+1).
struct VolumeLook {
  Projection projection;  ///< Of voxel coordinates times `spacing`.
  glm::dvec3 spacing{1};
  Bounds shown;  ///< In voxels. Its far walls are drawn; it may reach past the data.
  Bounds hole;   ///< Left out.

  Ramp colours;         ///< From `threshold` to `ceiling`.
  float threshold = 0;  ///< Fraction of the range below which voxels are clear.
  float ceiling = 1;
  float opacity = 1;

  Launch launch;
  Mapping mapping = Mapping::direct;
  Colouring tint;
  float tint_strength = 0;
  Dim3 ruled{0};  ///< Lines are drawn every so many voxels; none if 0.

  Colour wall_colour{0};
  Colour rule_colour{0};
  Colour unreached_colour{0};
};

struct VolumePicture {
  VolumeLook look;
  std::shared_ptr<const Voxels> voxels;
};

}  // namespace dim3viz
