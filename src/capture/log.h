#pragma once

#include <filesystem>

#include "base/progress.h"
#include "recording/recording.h"

namespace dim3viz {

/// What the processes of one command have logged in a folder. Throws std::runtime_error if CUPTI
/// could not be started and nothing was recorded, and Cancelled.
Recording read_capture_logs(const std::filesystem::path& folder, Progress& progress);

}  // namespace dim3viz
