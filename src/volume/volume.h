#pragma once

#include <cstring>
#include <vector>

#include "launch/dim3.h"
#include "volume/voxel_type.h"

namespace dim3viz {

inline constexpr unsigned longest_volume_axis = 16384;

/// One 3D frame of scalar voxels, as stored: x fastest, nothing flipped, in this machine's byte
/// order.
struct Volume {
  Dim3 size{1};
  VoxelType type = VoxelType::uint8;
  glm::dvec3 spacing{1};
  /// Column i is the unit direction of axis i in the world: x to the subject's right, y to the
  /// front, z up. It may be oblique or left-handed.
  glm::dmat3 directions{1};
  std::uint64_t frames = 1;  ///< In the file. Only the first is held.
  double slope = 1;          ///< value = stored * slope + intercept
  double intercept = 0;
  std::vector<std::byte> bytes;

  std::size_t voxel_count() const { return std::size_t{size.x} * size.y * size.z; }

  /// Calls `visit(value)` for voxels `first` to `last` (exclusive) in storage order.
  template <class Visit>
  void for_each(std::size_t first, std::size_t last, const Visit& visit) const {
    with_type(type, [&](auto stored) {
      for (std::size_t i = first; i < last; ++i) {
        std::memcpy(&stored, &bytes[i * sizeof stored], sizeof stored);
        visit(static_cast<double>(stored) * slope + intercept);
      }
    });
  }

  /// Throws std::out_of_range, naming the size.
  double at(Dim3 index) const;
};

/// Over the finite voxels; NaN if there are none.
struct Statistics {
  double min = 0;
  double max = 0;
  double mean = 0;
};

Statistics statistics(const Volume& volume);

/// A volume with no voxels yet. Throws if the size is past the limits, before anything is
/// allocated.
Volume plan_volume(Size3 size, VoxelType type);

}  // namespace dim3viz
