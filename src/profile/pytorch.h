#pragma once

// The traces that PyTorch's profiler saves. docs/capture.md says what is read from them.

#include <filesystem>

#include "base/progress.h"
#include "recording/recording.h"

namespace dim3viz {

/// By its first keys, or by a name that ends in `.json.gz` or `.pt.trace.json`.
bool is_pytorch_trace(const std::filesystem::path& path);

/// The result has only `measured`, its counts and, if that is known, its GPU. Throws
/// std::invalid_argument, with the file's name, the cause and the fix, and Cancelled.
Recording load_pytorch_trace(const std::filesystem::path& path, Progress& progress);

}  // namespace dim3viz
