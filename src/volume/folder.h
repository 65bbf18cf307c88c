#pragma once

#include <filesystem>
#include <vector>

#include "base/progress.h"

namespace dim3viz {

/// Runs of digits compare as numbers and case is ignored, so `Z2` comes before `z10`.
bool naturally_before(std::string_view a, std::string_view b);

enum class Subfolders : std::uint8_t { no, yes };

/// The files that are not hidden, in natural order.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            Subfolders subfolders, Progress& progress);

}  // namespace dim3viz
