#include "volume/mrc.h"

#include <fmt/format.h>

#include <cmath>

#include "volume/array.h"
#include "volume/filters.h"
#include "volume/header_text.h"

namespace dim3viz {
namespace {

/// The header is 256 words. These are the numbers of the first of each group, from 0.
enum MrcWord : std::uint8_t {
  voxel_counts = 0,
  voxel_mode = 3,
  cell_samples = 7,
  cell_lengths = 10,
  cell_angles = 13,
  cell_axes = 16,
  value_range = 19,
  space_group = 22,
  extra_bytes = 23,
  imod_stamp = 38,
  imod_flags = 39
};

struct MrcHeader {
  std::string_view bytes;
  bool big_endian = false;

  template <class T = std::int32_t>
  T word(MrcWord first, int index = 0) const {
    return decoded<T>(bytes, 4 * static_cast<std::size_t>(first + index), big_endian);
  }

  /// Old files have neither a signature nor a stamp of their byte order, but every file says which
  /// of the cell's axes its columns, rows and sections follow.
  bool is_plausible() const {
    if (bytes.size() < 4 * std::size_t{imod_flags + 1}) return false;
    const std::array axes{word(cell_axes), word(cell_axes, 1), word(cell_axes, 2)};
    const bool unstated = axes == std::array{0, 0, 0} &&
                          bytes.substr(std::min<std::size_t>(208, bytes.size())).starts_with("MAP");
    const auto fits = [&](int axis) {
      return word(voxel_counts, axis) > 0 && word(voxel_counts, axis) < 1 << 24;
    };
    return (unstated || std::ranges::is_permutation(axes, std::array{1, 2, 3})) && fits(0) &&
           fits(1) && fits(2) && word(voxel_mode) >= 0 && word(voxel_mode) <= 101;
  }

  /// The standard's bytes are signed, but IMOD and older programs have written unsigned ones.
  VoxelType byte_type() const {
    constexpr std::int32_t from_imod = 1146047817;
    const bool is_unsigned = word(imod_stamp) == from_imod ? (word(imod_flags) & 1) == 0
                                                           : word<float>(value_range) >= 0 &&
                                                                 word<float>(value_range, 1) > 127;
    return is_unsigned ? VoxelType::uint8 : VoxelType::int8;
  }

  VoxelType type() const {
    switch (word(voxel_mode)) {
      case 0:
        return byte_type();
      case 1:
        return VoxelType::int16;
      case 2:
        return VoxelType::float32;
      case 6:
        return VoxelType::uint16;
      case 12:
        return VoxelType::float16;
      case 16:
        return VoxelType::uint8;
      default:
        throw std::runtime_error(
            fmt::format("its voxels (MRC mode {}) are not real numbers of 8 to 32 bits. Convert "
                        "complex or 4-bit data to mode 2.",
                        word(voxel_mode)));
    }
  }

  Array array() const {
    const auto count = [&](int axis) {
      return static_cast<std::uint64_t>(word(voxel_counts, axis));
    };
    const bool is_stack = word(space_group) > 400 && word(space_group) <= 630;
    const std::int32_t each = word(cell_samples, 2);
    if (is_stack && (each < 1 || word(voxel_counts, 2) % each != 0))
      damaged("MRC",
              fmt::format("its {} sections are not a stack of volumes of {} each", count(2), each));
    const std::uint64_t depth = is_stack ? static_cast<std::uint64_t>(each) : count(2);
    return {{{word(voxel_mode) == 16 ? 3U : 1U, false},
             {count(0)},
             {count(1)},
             {depth},
             {count(2) / depth, false}},
            type(),
            big_endian};
  }

  /// The cell's first edge runs along x, and its second lies in the plane of x and y.
  glm::dmat3 cell_edges() const {
    glm::dvec3 cosines;
    for (int i = 0; i < 3; ++i) {
      const double degrees = word<float>(cell_angles, i);
      cosines[i] =
          degrees > 0 && degrees < 180 && degrees != 90 ? std::cos(glm::radians(degrees)) : 0;
    }
    const double sine = std::sqrt(1 - cosines.z * cosines.z),
                 y = (cosines.x - cosines.y * cosines.z) / sine,
                 height = 1 - cosines.y * cosines.y - y * y;
    if (!(height > 0)) return {1};
    return {{1, 0, 0}, {cosines.z, sine, 0}, {cosines.y, y, std::sqrt(height)}};
  }

  glm::dmat3 steps() const {
    const glm::dmat3 edges = cell_edges();
    glm::dmat3 steps;
    for (int axis = 0; axis < 3; ++axis) {
      const int edge = word(cell_axes, axis) > 0 ? word(cell_axes, axis) - 1 : axis;
      const double width =
          std::abs(double{word<float>(cell_lengths, edge)} / word(cell_samples, edge));
      steps[axis] = edges[edge] * (std::isnormal(width) ? width : 1);
    }
    return steps;
  }
};

}  // namespace

bool is_mrc(std::string_view start) {
  return MrcHeader{start, false}.is_plausible() || MrcHeader{start, true}.is_plausible();
}

Volume read_mrc(const std::filesystem::path& path, Progress& progress, std::uint64_t frame) {
  Input input = unpacked(Input(path, progress));
  const std::string bytes = input.header(1024);
  const MrcHeader header{bytes, !MrcHeader{bytes, false}.is_plausible()};
  const std::int32_t extra = header.word(extra_bytes);
  if (!header.is_plausible() || extra < 0) damaged("MRC", "it has an impossible size");
  const Array array = header.array();
  Volume volume = plan_volume(array);
  volume.orient(header.steps(), false);
  if (input.skip(static_cast<std::uint64_t>(extra)) < static_cast<std::uint64_t>(extra))
    input.finish(bytes.size() + static_cast<std::uint64_t>(extra) + array.bytes());
  read_array(input, array, frame, volume);
  return volume;
}

}  // namespace dim3viz
