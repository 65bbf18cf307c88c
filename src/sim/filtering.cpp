#include "sim/filtering.h"

#include <algorithm>
#include <optional>

#include "sim/floats.h"

namespace dim3viz::sim {
namespace {

using Values = std::array<double, 8>;

constexpr int one = 256;

/// Without normalised coordinates there is no wrapping or mirroring.
Image::Edge edge_of(const Image& image, unsigned axis) {
  const Image::Edge edge = image.edges[axis];
  return image.normalised || edge == Image::border ? edge : Image::clamp;
}

/// In 256ths of a texel from the first one's centre.
std::int64_t fixed_point(const Image& image, double x, unsigned axis) {
  const std::int64_t size = image.size[axis];
  x = std::isnan(x) ? 0 : std::clamp(x, -0x1p24, 0x1p24);
  const double steps = size > 65536 ? 0x1p23 : size > 8192 ? 0x1p22 : 0x1p21;
  if (image.normalised) x = std::floor(x * steps) / steps * static_cast<double>(size);
  x = std::clamp(x, -0x1p52 / one, 0x1p52 / one);
  const auto place = static_cast<std::int64_t>(image.linear ? std::floor((x - 0.5) * one + 0.5)
                                                            : std::floor(x) * one);
  return edge_of(image, axis) == Image::clamp ? std::clamp<std::int64_t>(place, 0, (size - 1) * one)
                                              : place;
}

std::optional<std::int64_t> within(Image::Edge edge, std::int64_t index, std::int64_t size) {
  if (index >= 0 && index < size) return index;
  if (edge == Image::border) return std::nullopt;
  if (edge == Image::clamp) return std::clamp<std::int64_t>(index, 0, size - 1);
  const std::int64_t period = edge == Image::mirror ? 2 * size : size;
  index = (index % period + period) % period;
  return index < size ? index : period - 1 - index;
}

unsigned share(unsigned weight, unsigned fraction) { return (weight * fraction + one / 2) / one; }

/// The weights themselves have only 8 bits, and are rounded so that they add up.
void weigh(Taps& taps, const std::array<unsigned, 3>& fraction, unsigned total) {
  for (std::size_t z = 0; z < 2; ++z) {
    const unsigned plane = z == 0 ? total - fraction[2] : fraction[2];
    const unsigned right = share(plane, fraction[0]), left = plane - right;
    Tap* corner = &taps[4 * z];
    corner[0].weight = share(left, one - fraction[1]);
    corner[3].weight = share(right, fraction[1]);
    corner[1].weight = right - corner[3].weight;
    corner[2].weight = left - corner[0].weight;
  }
}

double largest_of(Type integer) {
  return static_cast<double>(
      (std::uint64_t{1} << (8 * integer.size - (integer.kind == Type::signed_int ? 1 : 0))) - 1);
}

int exponent_of(double value) {
  return std::max(static_cast<int>(std::bit_cast<std::uint64_t>(value) << 1U >> 53U) - 1023, -900);
}

/// Each plane's texels are cut to four bits below the last of its largest; ties round outwards.
double blend_floats(const Taps& taps, const Values& values, Type type) {
  const int precision = type.size == 2 ? 10 : 23;
  double sum = 0;
  for (std::size_t first = 0; first < taps.size(); first += 4) {
    double largest = 0;
    for (std::size_t i = first; i < first + 4; ++i)
      largest = std::max(largest, std::isfinite(values[i]) ? std::abs(values[i]) : 0);
    const double unit = power_of_two(exponent_of(largest) - precision - 4);
    for (std::size_t i = first; i < first + 4; ++i)
      sum += std::trunc(values[i] / unit) * unit * taps[i].weight / one;
  }
  if (!std::isfinite(sum)) return sum;
  const double unit =
      power_of_two(std::max(exponent_of(sum), type.size == 2 ? -14 : -126) - precision);
  return std::round(sum / unit) * unit;
}

/// The result has 16 bits.
double blend_scaled(const Taps& taps, const Values& values, bool is_signed) {
  const double steps = is_signed ? 32767 : 65535;
  double sum = 0;
  for (std::size_t i = 0; i < taps.size(); ++i) sum += values[i] * steps * taps[i].weight / one;
  // Ties must not fall to the error of the division that scaled the values.
  return std::floor(sum + 0.5 + 1e-9) / steps;
}

}  // namespace

Spot on_cube(const std::array<float, 3>& direction, unsigned cube) {
  const auto [x, y, z] = direction;
  const unsigned axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2
                        : std::abs(y) >= std::abs(x)                      ? 1
                                                                          : 0;
  const unsigned face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
  const float s = std::array{-z, z, x, x, x, -x}[face], t = std::array{-y, -y, z, -z, -y, -y}[face];
  const float scale = 0.5F / std::abs(direction[axis]);
  return {{std::fma(s, scale, 0.5F), std::fma(t, scale, 0.5F), 0}, 2, 6 * cube + face};
}

void find_taps(const Image& image, const Spot& spot, bool all, Taps& taps) {
  const std::array<std::uint64_t, 3> strides{image.texel_bytes(), image.pitch(),
                                             image.pitch() * image.size[1]};
  std::array<unsigned, 3> fraction{};
  std::array<std::array<std::uint64_t, 2>, 3> offsets{};
  offsets[2][0] = std::min(spot.layer, image.size[2] - 1) * strides[2];
  // A line is an image one texel high, sampled along its edge: a border shows in every result.
  const bool has_rows = spot.dimensions > 1 || !image.layered;
  for (unsigned axis = 0; axis < std::max(spot.dimensions, has_rows ? 2U : 1U); ++axis) {
    const std::int64_t fixed = fixed_point(image, spot.place[axis], axis);
    fraction[axis] = static_cast<unsigned>(fixed & (one - 1));
    for (unsigned side = 0; side < (all || fraction[axis] != 0 ? 2 : 1); ++side) {
      const auto index = within(edge_of(image, axis), (fixed >> 8) + side, image.size[axis]);
      offsets[axis][side] = index ? *index * strides[axis] : Tap::on_border;
    }
  }
  weigh(taps, fraction, spot.weight);
  for (unsigned corner = 0; corner < taps.size(); ++corner) {
    const std::uint64_t x = offsets[0][corner & 1U], y = offsets[1][corner >> 1U & 1U],
                        z = offsets[2][corner >> 2U];
    taps[corner].offset = (x | y | z) == Tap::on_border ? Tap::on_border : image.offset + x + y + z;
  }
}

std::uint32_t border_bits(const Image& image, unsigned channel) {
  const std::uint32_t given = image.border_colour[channel];
  const double value = std::bit_cast<float>(given);
  if (image.type == ptx::f16) return static_cast<std::uint32_t>(encode(value, ptx::f16));
  if (!image.scaled) return given;
  const double least = image.type.kind == Type::signed_int ? -1 : 0;
  const double share = std::isnan(value) ? 0 : std::clamp(value, least, 1.0);
  // It is cut to four more bits than a channel has, and ties round inwards.
  const double steps = power_of_two(8 * image.type.size + 4);
  const double size =
      std::ceil(std::floor(std::abs(share) * steps) / steps * largest_of(image.type) - 0.5);
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(std::copysign(size, share)));
}

std::uint32_t unfiltered(const Image& image, std::uint32_t bits) {
  const Type type = image.type;
  const auto whole =
      static_cast<std::int64_t>(extended(bits, type.size, type.kind == Type::signed_int));
  if (type == ptx::f16) return static_cast<std::uint32_t>(encode(decode(bits, type), ptx::f32));
  if (!image.scaled) return static_cast<std::uint32_t>(whole);
  return std::bit_cast<std::uint32_t>(
      static_cast<float>(std::max(static_cast<double>(whole) / largest_of(type), -1.0)));
}

unsigned level_for(const Image& image, float wanted) {
  const auto fixed = [](float level) {
    return static_cast<int>(std::isnan(level) ? 0 : std::clamp(level, -64.0F, 64.0F) * one);
  };
  const int clamped =
      std::max(std::min(fixed(wanted) + fixed(image.level_bias), fixed(image.greatest_level)),
               fixed(image.least_level));
  const auto level = static_cast<unsigned>(std::max(clamped, 0));
  return std::min(image.blends_levels ? level : (level + one / 2) / one * one,
                  (image.levels - 1) * one);
}

std::uint32_t blend(const Image& image, const Taps& taps,
                    const std::array<std::uint32_t, 8>& bits) {
  const Type type = image.type;
  const bool is_signed = type.kind == Type::signed_int;
  if (!image.linear || (!image.scaled && type.is_integer())) return unfiltered(image, bits[0]);
  if (type == ptx::f32 && taps[0].weight == one && std::isnormal(std::bit_cast<float>(bits[0])))
    return bits[0];
  const double largest = largest_of(type);
  Values values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto whole = static_cast<std::int64_t>(extended(bits[i], type.size, is_signed));
    values[i] = image.scaled ? static_cast<double>(whole) / largest : decode(bits[i], type);
  }
  double result =
      image.scaled ? blend_scaled(taps, values, is_signed) : blend_floats(taps, values, type);
  if (image.scaled) result = std::max(result, -1.0);
  return static_cast<std::uint32_t>(encode(result, ptx::f32));
}

}  // namespace dim3viz::sim
