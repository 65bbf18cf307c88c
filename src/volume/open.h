#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>

#include "volume/raw.h"

namespace dim3viz {

/// The file has no header that we know, and nothing says what it holds.
struct UnknownFormat : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Reads one frame of a volume, from a file or a folder of slices: as raw if `raw` is given, else
/// as its contents or its name say. Errors name the file, the cause and the fix.
Volume open_volume(const std::filesystem::path& path, const std::optional<RawFormat>& raw,
                   Progress& progress, std::uint64_t frame = 0);

}  // namespace dim3viz
