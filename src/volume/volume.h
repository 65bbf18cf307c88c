#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "launch/dim3.h"
#include "volume/voxel_type.h"

namespace dim3viz {

inline constexpr unsigned longest_volume_axis = 16384;

/// Multiplies a direction in DICOM's world (x to the left, y to the back) into ours.
inline constexpr glm::dvec3 from_lps{-1, -1, 1};

/// One 3D frame of scalar voxels, as stored: x fastest, nothing flipped, in this machine's byte
/// order.
struct Volume {
  Dim3 size{1};
  VoxelType type = VoxelType::uint8;
  glm::dvec3 spacing{1};
  /// Column i is the unit direction of axis i in the world: x to the subject's right, y to the
  /// front, z up. It may be oblique or left-handed.
  glm::dmat3 directions{1};
  bool oriented = false;     ///< The file states its directions.
  std::uint64_t frames = 1;  ///< In the file. Only one is held.
  double slope = 1;          ///< value = stored * slope + intercept
  double intercept = 0;
  std::vector<std::byte> bytes;
  std::string note;  ///< What the user should know about how it was read, in sentences.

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

  /// Sets the spacing and directions from the world's step between voxels along each axis. What is
  /// zero or nonsense counts as not given. `stated` is for `oriented`.
  void orient(const glm::dmat3& steps, bool stated);

  /// A slope of 0 means no scaling, and many writers put NaN there for the same.
  void rescale(double new_slope, double new_intercept);

  /// Adds zeros to `bytes`, and returns them.
  std::span<std::byte> grow(std::size_t count) {
    bytes.resize(bytes.size() + count);
    return std::span(bytes).last(count);
  }

  void add_note(const std::string& sentence) { note += (note.empty() ? "" : " ") + sentence; }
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

/// Throws if the file has no such frame.
void require_frame(const Volume& volume, std::uint64_t frame);

}  // namespace dim3viz
