#include "volume/volume.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <limits>
#include <stdexcept>

#include "launch/notation.h"

namespace dim3viz {

double Volume::at(Dim3 index) const {
  if (any(greaterThanEqual(index, size))) {
    throw std::out_of_range(
        fmt::format("Voxel {} is outside the volume. Indices run from (0, 0, 0) to {}.",
                    tuple(index), tuple(size - 1U)));
  }
  const auto i = linear<std::size_t>(index, size);
  double found = 0;
  for_each(i, i + 1, [&](double value) { found = value; });
  return found;
}

Statistics statistics(const Volume& volume) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Statistics found{.min = infinity, .max = -infinity};
  std::size_t count = 0;
  double sum = 0;
  volume.for_each(0, volume.voxel_count(), [&](double value) {
    if (!std::isfinite(value)) return;
    found.min = std::min(found.min, value);
    found.max = std::max(found.max, value);
    sum += value;
    ++count;
  });
  if (count == 0) return {NAN, NAN, NAN};
  found.mean = sum / static_cast<double>(count);
  return found;
}

Volume plan_volume(Size3 size, VoxelType type) {
  if (any(greaterThan(size, Size3(longest_volume_axis)))) {
    throw std::runtime_error(
        fmt::format("it has {} voxels, but the limit is {} on an axis. Crop or downsample it.",
                    shape(size), longest_volume_axis));
  }
  const Count allowed =
      static_cast<Count>(sysconf(_SC_PHYS_PAGES)) * static_cast<Count>(sysconf(_SC_PAGE_SIZE)) / 2;
  // Drawing takes a 16-bit copy.
  const Count needed = product(size) * (size_of(type) + sizeof(std::uint16_t));
  if (needed > allowed) {
    throw std::runtime_error(fmt::format(
        "its {} voxels take {} bytes to load, but the limit is half of this machine's memory, "
        "{} bytes. Crop or downsample it.",
        shape(size), grouped(needed), grouped(allowed)));
  }
  Volume volume;
  volume.size = size;
  volume.type = type;
  return volume;
}

}  // namespace dim3viz
