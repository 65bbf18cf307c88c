#pragma once

#include <filesystem>

#include "base/progress.h"
#include "volume/volume.h"

namespace dim3viz {

/// By the signature after the preamble, or by the first tags of a file that has neither.
bool is_dicom(std::string_view start);

/// The series that a file belongs to, from the files beside it.
Volume read_dicom(const std::filesystem::path& path, Progress& progress, std::uint64_t frame);

/// The largest series among these files.
Volume read_dicom_files(const std::vector<std::filesystem::path>& files, Progress& progress,
                        std::uint64_t frame);

/// The files that are DICOM, or are named as if they were.
std::vector<std::filesystem::path> dicom_among(std::vector<std::filesystem::path> files,
                                               Progress& progress);

}  // namespace dim3viz
