#pragma once

#include <memory>
#include <string>

#include "figure/voxels.h"
#include "scene/scene.h"
#include "volume/progress.h"
#include "volume/volume.h"

namespace dim3viz {

/// A volume made ready to draw.
struct LoadedVolume {
  std::string name;
  glm::dvec3 spacing{1};
  double min = 0;  ///< The values that 0 and 65535 in `voxels` stand for.
  double max = 1;
  double threshold =
      0;               ///< The fraction of that range which parts the subject from its background.
  double ceiling = 1;  ///< The fraction that nearly all of the subject stays below.
  std::shared_ptr<const Voxels> voxels;

  double value_at(double fraction) const { return min + (max - min) * fraction; }
};

std::shared_ptr<const LoadedVolume> prepare_volume(const Volume& volume, std::string name);

/// Reads or generates the source, and prepares it.
std::shared_ptr<const LoadedVolume> load_volume(const Source& source, Progress& progress);

}  // namespace dim3viz
