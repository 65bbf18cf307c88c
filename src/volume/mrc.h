#pragma once

// MRC and CCP4 maps, from electron microscopy and crystallography.

#include <filesystem>

#include "base/progress.h"
#include "volume/volume.h"

namespace dim3viz {

bool is_mrc(std::string_view start);
Volume read_mrc(const std::filesystem::path& path, Progress& progress, std::uint64_t frame);

}  // namespace dim3viz
