#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "volume/progress.h"
#include "volume/volume.h"

namespace dim3viz {

/// What a headerless, little-endian file holds.
struct RawFormat {
  Size3 size{1};
  VoxelType type = VoxelType::uint8;

  bool operator==(const RawFormat&) const = default;
};

/// `32,32,32:uint8`. Throws std::invalid_argument.
RawFormat parse_raw_format(std::string_view text);

/// As `parse_raw_format` reads it.
std::string print_raw_format(const RawFormat& format);

/// From a name such as `silicium_98x34x34_uint8.raw`.
std::optional<RawFormat> raw_format_in_name(const std::filesystem::path& path);

/// The file must be exactly as long as the format says. It is inflated if its name ends in `.gz`.
Volume read_raw(const std::filesystem::path& path, const RawFormat& format, Progress& progress);

}  // namespace dim3viz
