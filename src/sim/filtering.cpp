#include "sim/filtering.h"

#include <algorithm>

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
void weigh(Taps& taps, const std::array<unsigned, 3>& fraction) {
  for (std::size_t z = 0; z < 2; ++z) {
    const unsigned plane = z == 0 ? one - fraction[2] : fraction[2];
    const unsigned right = share(plane, fraction[0]), left = plane - right;
    Tap* corner = &taps[4 * z];
    corner[0].weight = share(left, one - fraction[1]);
    corner[3].weight = share(right, fraction[1]);
    corner[1].weight = right - corner[3].weight;
    corner[2].weight = left - corner[0].weight;
  }
}

int exponent_of(double value) { return value == 0 ? -999 : std::ilogb(value); }

/// Each plane's texels are cut to four bits below the last of its largest; ties round outwards.
double blend_floats(const Taps& taps, const Values& values, Type type) {
  const int precision = type.size == 2 ? 10 : 23;
  double sum = 0;
  for (std::size_t first = 0; first < taps.size(); first += 4) {
    double largest = 0;
    for (std::size_t i = first; i < first + 4; ++i)
      largest = std::max(largest, std::isfinite(values[i]) ? std::abs(values[i]) : 0);
    const double unit = std::ldexp(1.0, exponent_of(largest) - precision - 4);
    for (std::size_t i = first; i < first + 4; ++i)
      sum += std::trunc(values[i] / unit) * unit * taps[i].weight / one;
  }
  if (!std::isfinite(sum)) return sum;
  const double unit =
      std::ldexp(1.0, std::max(exponent_of(sum), type.size == 2 ? -14 : -126) - precision);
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

Taps find_taps(const Image& image, const std::array<float, 3>& place, unsigned dimensions) {
  std::array<std::int64_t, 3> fixed{};
  std::array<unsigned, 3> fraction{};
  // A line is an image one texel high, sampled along its edge: a border shows in every result.
  for (unsigned axis = 0; axis < std::max(dimensions, 2U); ++axis) {
    fixed[axis] = fixed_point(image, place[axis], axis);
    fraction[axis] = static_cast<unsigned>(fixed[axis] & (one - 1));
  }
  Taps taps;
  weigh(taps, fraction);
  for (unsigned corner = 0; corner < taps.size(); ++corner) {
    std::optional<std::uint64_t> texel = 0;
    for (int axis = 2; axis >= 0 && texel; --axis) {
      const auto index = within(edge_of(image, axis), (fixed[axis] >> 8) + (corner >> axis & 1U),
                                image.size[axis]);
      texel = index ? std::optional(*texel * image.size[axis] + *index) : std::nullopt;
    }
    if (taps[corner].weight != 0) taps[corner].texel = texel;
  }
  return taps;
}

std::uint32_t blend(const Image& image, const Taps& taps,
                    const std::array<std::uint32_t, 8>& bits) {
  const Type type = image.type;
  const bool is_signed = type.kind == Type::signed_int;
  if (!image.scaled && (type.is_integer() || (type == ptx::f32 && !image.linear)))
    return static_cast<std::uint32_t>(extended(bits[0], type.size, is_signed));
  const double largest = std::ldexp(1.0, 8 * type.size - (is_signed ? 1 : 0)) - 1;
  Values values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto whole = static_cast<std::int64_t>(extended(bits[i], type.size, is_signed));
    values[i] = image.scaled ? static_cast<double>(whole) / largest : decode(bits[i], type);
  }
  double result = values[0];
  if (image.linear)
    result =
        image.scaled ? blend_scaled(taps, values, is_signed) : blend_floats(taps, values, type);
  if (image.scaled) result = std::max(result, -1.0);
  return static_cast<std::uint32_t>(encode(result, ptx::f32));
}

}  // namespace dim3viz::sim
