#pragma once

#include <filesystem>

#include "base/progress.h"
#include "volume/volume.h"

namespace dim3viz {

/// Reads the first scalars of a legacy `.vtk` file of structured points, or else its first array.
Volume read_vtk(const std::filesystem::path& path, Progress& progress, std::uint64_t frame);

}  // namespace dim3viz
