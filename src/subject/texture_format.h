#pragma once

#include "base/progress.h"
#include "figure/voxels.h"
#include "volume/volume.h"

namespace dim3viz {

/// A volume's voxels in a format that a GPU can filter, and what they stand for.
struct Converted {
  Texels texels;
  double slope = 1;  ///< value = texel * slope + intercept
  double intercept = 0;
  double min = 0;  ///< The values of the fractions 0 and 1.
  double max = 1;
  std::vector<bool> missing;  ///< The voxels that were NaN; empty if none was.
};

/// Takes over the volume's bytes, and rewrites them in place where it must. Types of 8 and 16 bits
/// keep their size, and wider ones become floats.
Converted to_texels(Volume volume, Progress& progress);

}  // namespace dim3viz
