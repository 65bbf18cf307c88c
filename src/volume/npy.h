#pragma once

#include <filesystem>

#include "base/progress.h"
#include "volume/volume.h"

namespace dim3viz {

/// Reads a NumPy array. Its last axis is x, and any before the last three count frames.
Volume read_npy(const std::filesystem::path& path, Progress& progress, std::uint64_t frame);

}  // namespace dim3viz
