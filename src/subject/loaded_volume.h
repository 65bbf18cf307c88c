#pragma once

#include <memory>
#include <string>

#include "base/progress.h"
#include "figure/voxels.h"
#include "scene/scene.h"
#include "subject/histogram.h"
#include "volume/volume.h"

namespace dim3viz {

/// A volume made ready to draw.
struct LoadedVolume {
  std::string name;
  glm::dvec3 spacing{1};
  /// Column i is axis i as the first camera has it: x to the right, y away and z up. It is
  /// orthonormal, and may be a reflection.
  glm::dmat3 axes{1};
  bool oriented = false;  ///< The file says which way the subject faces: towards that camera.
  std::uint64_t frames = 1;
  std::string note;  ///< What the user should know about how it was read.

  double min = 0;  ///< The values that the fractions 0 and 1 in `voxels` stand for.
  double max = 1;
  Histogram histogram;
  double threshold = 0;  ///< The fraction at which the subject starts to show.
  double surface = 0;    ///< The fraction that best parts it from its background.
  double ceiling = 1;    ///< The fraction that nearly all of it stays below.
  std::shared_ptr<const Voxels> voxels;

  double slope = 1;  ///< value = texel * slope + intercept
  double intercept = 0;
  std::vector<bool> missing;  ///< The voxels that are NaN; empty if none is.

  double value_at(double fraction) const { return min * (1 - fraction) + max * fraction; }
  double fraction_of(double value) const { return (value / 2 - min / 2) / (max / 2 - min / 2); }

  /// The voxel's value, in words.
  std::string reading(Dim3 voxel) const;
};

/// Takes over the volume's bytes.
std::shared_ptr<const LoadedVolume> prepare_volume(Volume volume, std::string name);

/// Reads or generates it.
Volume read_source(const Source& source, Progress& progress);

/// Takes over the bytes of a volume that `read_source` has given.
LoadedVolume prepare_source(Volume volume, const Source& source, Progress& progress);

/// Both of those.
std::shared_ptr<const LoadedVolume> load_volume(const Source& source, Progress& progress);

}  // namespace dim3viz
