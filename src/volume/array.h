#pragma once

// Most formats are a header and then one array. This takes a frame out of it as it streams past.

#include "volume/input.h"
#include "volume/volume.h"

namespace dim3viz {

struct Axis {
  std::uint64_t length = 1;
  bool spatial = true;
};

struct Array {
  /// Fastest first. The first three spatial axes are x, y and z, and all others count frames.
  std::vector<Axis> axes;
  VoxelType type = VoxelType::uint8;
  bool big_endian = false;
  bool reversed = false;  ///< The file has the axes in the opposite order, as Fortran does.

  /// Of all frames. Valid once `plan_volume` has passed the array.
  std::uint64_t elements() const;
  std::uint64_t bytes() const { return elements() * size_of(type); }
};

/// With its size, type and frames. Throws if it is past the limits.
Volume plan_volume(const Array& array);

/// Fills `volume.bytes` with a frame of the array that comes next in `input`, and makes sure that
/// the other frames are there.
void read_array(Input& input, const Array& array, std::uint64_t frame, Volume& volume);

/// Where a frame lies in an input, in bytes from its start.
struct Placement {
  std::uint64_t first = 0;
  Size3 stride{0};        ///< Along x, y and z.
  std::uint64_t end = 0;  ///< How long the input must be.
  bool big_endian = false;
  bool reversed = false;  ///< z varies fastest.
};

void read_voxels(Input& input, const Placement& placement, Volume& volume);

/// Reverses each run of `width` bytes.
void swap_bytes(std::span<std::byte> bytes, std::size_t width);

inline std::span<char> as_chars(std::span<std::byte> bytes) {
  return {reinterpret_cast<char*>(bytes.data()), bytes.size()};
}

}  // namespace dim3viz
