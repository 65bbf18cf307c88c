#pragma once

#include <filesystem>

#include "base/progress.h"
#include "volume/volume.h"

namespace dim3viz {

/// Reads `.mha`, or an `.mhd` and the files that it names.
Volume read_metaimage(const std::filesystem::path& path, Progress& progress, std::uint64_t frame);

}  // namespace dim3viz
