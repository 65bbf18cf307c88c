#pragma once

// A recording from a file of either kind: one of our own, or a PyTorch trace.

#include <filesystem>

#include "base/progress.h"
#include "recording/recording.h"

namespace dim3viz {

/// By its first bytes or its name. It is quick.
bool holds_recording(const std::filesystem::path& path);

/// Throws std::invalid_argument, with the file's name, the cause and the fix, and Cancelled.
Recording open_recording(const std::filesystem::path& path, Progress& progress);

/// Whether it is a PyTorch trace or a capture, which have no code, buffers or findings.
inline bool has_only_times(const Recording& recording) {
  return recording.measured && recording.files.empty();
}

}  // namespace dim3viz
