#include "subject/texture_format.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace dim3viz {
namespace {

/// Calls `work(first, end)` for runs of voxels in order, and lets the load be cancelled between.
template <class Work>
void in_runs(std::size_t count, Progress& progress, const Work& work) {
  constexpr std::size_t run = 1 << 22;
  for (std::size_t first = 0; first < count; first += run) {
    work(first, std::min(count, first + run));
    progress.report(progress.fraction());
  }
}

template <class T>
void store(std::byte* texels, std::size_t index, T texel) {
  std::memcpy(texels + index * sizeof texel, &texel, sizeof texel);
}

struct Extremes {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

/// Whole numbers become unsigned, and rise with the values. Flipping bits does either.
template <class T>
Extremes convert_whole(Converted& made, bool is_signed, Progress& progress) {
  constexpr T top = std::numeric_limits<T>::max(), sign = top / 2 + 1;
  const bool falling = made.slope < 0;
  const auto flipped = static_cast<T>((is_signed ? sign : 0) ^ (falling ? top : 0));
  made.intercept += made.slope * ((falling ? top : 0) - (is_signed ? sign : 0));
  made.slope = std::abs(made.slope);

  std::byte* const bytes = made.texels.bytes.data();
  T low = top, high = 0;
  in_runs(made.texels.bytes.size() / sizeof(T), progress, [&](std::size_t first, std::size_t end) {
    T least = low, most = high;
    for (std::size_t i = first; i < end; ++i) {
      const auto texel = static_cast<T>(texel_at<T>(bytes, i) ^ flipped);
      store(bytes, i, texel);
      least = std::min(least, texel);
      most = std::max(most, texel);
    }
    low = least;
    high = most;
  });
  return {static_cast<double>(low), static_cast<double>(high)};
}

void mark_missing(Converted& made, std::size_t index, std::size_t count) {
  made.missing.resize(count);
  made.missing[index] = true;
}

/// NaN becomes the lowest value, and an infinity the nearer end of the range.
Extremes convert_halves(Converted& made, Progress& progress) {
  constexpr std::uint16_t sign = 0x8000, infinity = 0x7c00;
  const std::uint16_t flipped = made.slope < 0 ? sign : 0;
  made.slope = std::abs(made.slope);
  std::byte* const bytes = made.texels.bytes.data();
  const std::size_t count = made.texels.bytes.size() / sizeof(HalfTexel);
  const auto bits = [&](std::size_t i) {
    return static_cast<std::uint16_t>(texel_at<std::uint16_t>(bytes, i) ^ flipped);
  };
  Extremes range;
  std::uint16_t lowest = 0, highest = 0;
  in_runs(count, progress, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if ((bits(i) & infinity) == infinity) continue;
      const auto value = static_cast<float>(HalfTexel{bits(i)});
      if (value < range.low) std::tie(range.low, lowest) = std::pair(value, bits(i));
      if (value > range.high) std::tie(range.high, highest) = std::pair(value, bits(i));
    }
  });
  in_runs(count, progress, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      std::uint16_t half = bits(i);
      if ((half & ~sign) > infinity) mark_missing(made, i, count);
      if ((half & infinity) == infinity) half = half == infinity ? highest : lowest;
      store(bytes, i, half);
    }
  });
  return range;
}

/// The floats are scaled by a power of two, which loses nothing, so that no range can overflow.
Extremes convert_wide(Converted& made, Volume& volume, Progress& progress) {
  const std::size_t count = volume.voxel_count();
  volume.slope = made.slope < 0 ? -1 : 1;
  volume.intercept = 0;
  Extremes range;
  in_runs(count, progress, [&](std::size_t first, std::size_t end) {
    Extremes found = range;
    volume.for_each(first, end, [&](double value) {
      if (std::isfinite(value)) found = {std::min(found.low, value), std::max(found.high, value)};
    });
    range = found;
  });
  const Extremes kept = range.low <= range.high ? range : Extremes{0, 0};
  // A float could not tell apart the values of a narrow range that is far from 0.
  const double base = kept.high - kept.low < std::abs(kept.low) / 16 ? kept.low : 0;
  int exponent = 0;
  std::frexp(std::max(std::abs(kept.low - base), std::abs(kept.high - base)), &exponent);
  const double shrink = std::ldexp(1, -std::clamp(exponent, -1000, 1000));
  const auto texel_of = [&](double value) { return static_cast<float>((value - base) * shrink); };

  std::byte* const bytes = volume.bytes.data();
  in_runs(count, progress, [&](std::size_t first, std::size_t end) {
    volume.for_each(first, end, [&, i = &first](double value) {
      if (std::isnan(value)) mark_missing(made, *i, count);
      store(bytes, (*i)++, texel_of(value > kept.low ? std::min(value, kept.high) : kept.low));
    });
  });
  volume.bytes.resize(count * sizeof(float));
  made.texels.bytes = std::move(volume.bytes);
  made.intercept += std::abs(made.slope) * base;
  made.slope = std::abs(made.slope) / shrink;
  return range.low <= range.high ? Extremes{texel_of(kept.low), texel_of(kept.high)} : range;
}

Extremes convert(Converted& made, Volume& volume, Progress& progress) {
  const VoxelType type = volume.type;
  if (size_of(type) > 2) {
    made.texels.type = Texel::single;
    return convert_wide(made, volume, progress);
  }
  made.texels.bytes = std::move(volume.bytes);
  if (size_of(type) == 1)
    return convert_whole<std::uint8_t>(made, type == VoxelType::int8, progress);
  if (type == VoxelType::uint16 || type == VoxelType::int16) {
    made.texels.type = Texel::unorm16;
    return convert_whole<std::uint16_t>(made, type == VoxelType::int16, progress);
  }
  made.texels.type = Texel::half;
  return convert_halves(made, progress);
}

}  // namespace

Converted to_texels(Volume volume, Progress& progress) {
  Converted made{
      .texels = {.size = volume.size}, .slope = volume.slope, .intercept = volume.intercept};
  Extremes range = convert(made, volume, progress);
  if (range.low > range.high) {
    range = {0, 1};  // Nothing is finite, and all is clear.
  } else if (range.low == range.high) {
    range.low -= std::max(1.0, std::abs(range.high));  // A constant is a solid, at the top.
  }
  made.texels.scale = static_cast<float>(1 / (range.high - range.low));
  made.texels.offset = static_cast<float>(-range.low / (range.high - range.low));
  made.min = range.low * made.slope + made.intercept;
  made.max = range.high * made.slope + made.intercept;
  return made;
}

}  // namespace dim3viz
