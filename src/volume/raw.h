#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "base/progress.h"
#include "volume/volume.h"

namespace dim3viz {

/// What a headerless file holds. Distances are in bytes.
struct RawFormat {
  Size3 size{1};
  VoxelType type = VoxelType::uint8;
  bool big_endian = false;
  /// Of the first voxel. When it is given, other bytes may follow the last one too.
  std::optional<std::uint64_t> offset;
  std::uint64_t row_pitch = 0;    ///< From one row to the next; 0 if there is no padding.
  std::uint64_t slice_pitch = 0;  ///< The same for slices.

  bool operator==(const RawFormat&) const = default;
};

/// `32,32,32:uint8`, then any of `:big`, `:offset=N`, `:pitch=N` and `:slice=N`. Throws
/// std::invalid_argument.
RawFormat parse_raw_format(std::string_view text);

/// As `parse_raw_format` reads it.
std::string print_raw_format(const RawFormat& format);

/// From a name such as `silicium_98x34x34_uint8.raw`.
std::optional<RawFormat> raw_format_in_name(const std::filesystem::path& path);

/// A cube that fills `length` bytes if there is one, else something to start from.
RawFormat guess_raw_format(std::uint64_t length);

/// The file must be as long as the format says. It is inflated if its name ends in `.gz`.
Volume read_raw(const std::filesystem::path& path, const RawFormat& format, Progress& progress);

/// One slice, for judging a format by eye.
struct RawSlice {
  glm::ivec2 size{0};
  std::vector<double> values;  ///< Row by row. They stop where the file does.
  std::string problem;         ///< Why `read_raw` would refuse the file, if its length shows that.
};

/// Takes at most `most` evenly spaced voxels on each axis.
RawSlice sample_raw_slice(const std::filesystem::path& path, const RawFormat& format,
                          std::uint64_t z, unsigned most, Progress& progress);

}  // namespace dim3viz
