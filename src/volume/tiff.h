#pragma once

#include <filesystem>

#include "base/progress.h"
#include "volume/volume.h"

namespace dim3viz {

bool is_tiff(std::string_view start);

/// The pages of a file are its slices, unless ImageJ or OME metadata arrange them otherwise.
Volume read_tiff(const std::filesystem::path& path, Progress& progress, std::uint64_t frame);

/// Each file is a slice or, if it is a stack itself, a frame.
Volume read_tiff_files(const std::vector<std::filesystem::path>& files, Progress& progress,
                       std::uint64_t frame);

}  // namespace dim3viz
