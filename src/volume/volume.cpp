#include "volume/volume.h"

#include <fmt/format.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <cmath>
#include <limits>
#include <stdexcept>

#include "base/numbers.h"
#include "base/system.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

using Range = tbb::blocked_range<std::size_t>;

/// So few that 32 bits can add up 16-bit voxels.
constexpr std::size_t tally_grain = std::size_t{1} << 15U;

struct Tally {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  double sum = 0;
  std::size_t count = 0;
};

Tally merged(const Tally& a, const Tally& b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max), a.sum + b.sum, a.count + b.count};
}

template <class T>
Tally tally(const std::byte* bytes, const Range& range) {
  const auto stored = [&](std::size_t i) {
    T value{};
    std::memcpy(&value, bytes + i * sizeof value, sizeof value);
    return value;
  };
  if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
    // In their own width, the compiler takes many at a time.
    T min = std::numeric_limits<T>::max(), max = std::numeric_limits<T>::min();
    std::int32_t sum = 0;
    for (std::size_t i = range.begin(); i < range.end(); ++i) {
      const T value = stored(i);
      min = std::min(min, value);
      max = std::max(max, value);
      sum += value;
    }
    return {static_cast<double>(min), static_cast<double>(max), static_cast<double>(sum),
            range.size()};
  } else {
    Tally found;
    for (std::size_t i = range.begin(); i < range.end(); ++i) {
      const auto value = static_cast<double>(stored(i));
      if (std::isfinite(value)) found = merged(found, {value, value, value, 1});
    }
    return found;
  }
}

}  // namespace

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

void Volume::orient(const glm::dmat3& steps, bool stated) {
  for (int axis = 0; axis < 3; ++axis) {
    const double width = length(steps[axis]);
    spacing[axis] = std::isnormal(width) ? width : 1;
    directions[axis] = std::isnormal(width) ? steps[axis] / width : glm::dmat3(1)[axis];
  }
  // A single slice need not say which way is up.
  if (steps[2] == glm::dvec3(0)) directions[2] = normalize(cross(directions[0], directions[1]));
  const bool spans = std::abs(determinant(directions)) > 1e-3;
  if (!spans) directions = glm::dmat3(1);
  oriented = stated && spans;
}

void Volume::rescale(double new_slope, double new_intercept) {
  if (!std::isfinite(new_slope) || new_slope == 0) return;
  slope = new_slope;
  intercept = std::isfinite(new_intercept) ? new_intercept : 0;
}

Statistics statistics(const Volume& volume) {
  const Tally stored = with_type(volume.type, [&](auto zero) {
    // The deterministic kind adds in the same order every time.
    return tbb::parallel_deterministic_reduce(
        Range(0, volume.voxel_count(), tally_grain), Tally{},
        [&](const Range& range, const Tally& before) {
          return merged(before, tally<decltype(zero)>(volume.bytes.data(), range));
        },
        merged);
  });
  if (stored.count == 0) return {NAN, NAN, NAN};
  const auto value = [&](double number) { return number * volume.slope + volume.intercept; };
  return {.min = std::min(value(stored.min), value(stored.max)),
          .max = std::max(value(stored.min), value(stored.max)),
          .mean = value(stored.sum / static_cast<double>(stored.count))};
}

void require_frame(const Volume& volume, std::uint64_t frame) {
  if (frame >= volume.frames) {
    throw std::runtime_error(fmt::format("it has {}, so there is no frame {}. Frames count from 0.",
                                         counted(volume.frames, "frame"), frame));
  }
}

Volume plan_volume(Size3 size, VoxelType type) {
  if (any(greaterThan(size, Size3(longest_volume_axis)))) {
    throw std::runtime_error(
        fmt::format("it has {} voxels, but the limit is {} on an axis. Crop or downsample it.",
                    shape(size), longest_volume_axis));
  }
  const Count allowed = physical_memory() / 2;
  const Count needed = product(size) * size_of(type);
  if (needed > allowed) {
    throw std::runtime_error(
        fmt::format("its {} voxels take {} bytes, but the limit is half of this machine's memory, "
                    "{} bytes. Crop or downsample it.",
                    shape(size), grouped(needed), grouped(allowed)));
  }
  Volume volume;
  volume.size = size;
  volume.type = type;
  return volume;
}

}  // namespace dim3viz
