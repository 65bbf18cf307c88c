#include "sim/fragments.h"

#include <algorithm>

#include "sim/floats.h"
#include "sim/vectorised.h"

namespace dim3viz::sim {
namespace {

/// The matrix is cut into tiles that are eight runs across and four runs long. Each lane has one
/// run of each tile.
Fragment::Places find_places(const Fragment& fragment) {
  const bool down = fragment.runs_down();
  const unsigned run = fragment.run(), across = down ? fragment.columns() : fragment.rows();
  const unsigned tiles_along = (down ? fragment.rows() : fragment.columns()) / (4 * run);
  const unsigned abreast = across == 8 || (fragment.use == Fragment::b && across == 16) ? 1 : 2;
  Fragment::Places places{};
  for (unsigned element = 0; element < fragment.elements() && tiles_along > 0; ++element) {
    const unsigned tile = element / run;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const auto side = static_cast<std::uint8_t>(
          lane / 4 + 8 * (tile % abreast + tile / abreast / tiles_along * abreast));
      const auto along = static_cast<std::uint8_t>(
          (lane % 4 + tile / abreast % tiles_along * 4) * run + element % run);
      places[element][lane] = down ? Fragment::Place{along, side} : Fragment::Place{side, along};
    }
  }
  return places;
}

/// Numbers as a tensor core takes them apart. A subnormal one keeps the least exponent.
template <std::size_t count>
struct Numbers {
  static constexpr std::int16_t exponent_of_zero = -1000;

  Numbers(const Matrix& matrix, bool is_factor) {
    const auto& bits = matrix.low;
    if (matrix.type == ptx::f16) {
      take(-14, [&](std::size_t i) { return single_of_half(bits[i]); });
    } else if (matrix.type == ptx::bf16) {
      take(-126, [&](std::size_t i) { return bits[i] << 16U; });
    } else {
      // TensorFloat-32 has only ten bits of fraction.
      const std::uint32_t kept = is_factor ? ~0U << 13U : ~0U;
      take(-126, [&](std::size_t i) { return bits[i] & kept; });
    }
  }

  template <class Single>
  void take(int least, const Single& single) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t bits = single(i);
      const int exponent = std::max(static_cast<int>(bits >> 23U & 0xffU) - 127, least);
      values[i] = std::bit_cast<float>(bits);
      exponents[i] = static_cast<std::int16_t>(bits << 1U == 0 ? exponent_of_zero : exponent);
    }
  }

  alignas(32) std::array<double, count> values;
  alignas(32) std::array<std::int16_t, count> exponents;
};

/// Cut off as a float would be, with no rounding.
std::uint32_t truncated_single(double value) {
  const double whole_units = std::trunc(value * 0x1p149) * 0x1p-149;
  const auto bits = std::bit_cast<std::uint64_t>(whole_units) >> 29U << 29U;
  const auto single = static_cast<float>(std::bit_cast<double>(bits));
  return std::isnan(single) ? 0x7fffffff : std::bit_cast<std::uint32_t>(single);
}

/// The exact products of a group and the addend are all cut off 25 bits below the largest exponent
/// among them. Their sum is then cut to a float, or rounded to a half.
template <std::size_t m, std::size_t n, std::size_t k, std::size_t group>
void multiply_floats(const Matrix& left, const Matrix& right, Matrix& sum, Type result) {
  constexpr std::int16_t least_exponent = -133, kept_bits = 25;
  const Numbers<m * k> a(left, true);
  const Numbers<k * n> b(right, true);
  for (std::size_t first = 0; first < k; first += group) {
    Numbers<m * n> c(sum, false);
    for (std::size_t row = 0; row < m; ++row) {
      std::array<std::int16_t, n> largest;
      std::array<double, n> scales, totals;
      for (std::size_t j = 0; j < n; ++j)
        largest[j] = std::max(c.exponents[row * n + j], least_exponent);
      for (std::size_t i = first; i < first + group; ++i) {
#pragma GCC unroll 1
        for (std::size_t j = 0; j < n; ++j) {
          largest[j] = std::max(largest[j], static_cast<std::int16_t>(a.exponents[row * k + i] +
                                                                      b.exponents[i * n + j]));
        }
      }
#pragma GCC unroll 1
      for (std::size_t j = 0; j < n; ++j) {
        scales[j] = power_of_two(kept_bits - largest[j]);
        totals[j] = 0.0 + std::trunc(c.values[row * n + j] * scales[j]);
      }
      for (std::size_t j = 0; j < n; ++j) {
        double total = totals[j];
#pragma GCC unroll 16
        for (std::size_t i = first; i < first + group; ++i)
          total += std::trunc(a.values[row * k + i] * b.values[i * n + j] * scales[j]);
        c.values[row * n + j] = total * power_of_two(largest[j] - kept_bits);
      }
    }
    sum.type = result;
    if (result == ptx::f32) {
      for (std::size_t i = 0; i < m * n; ++i) sum.low[i] = truncated_single(c.values[i]);
    } else {
      for (std::size_t i = 0; i < m * n; ++i)
        sum.low[i] = static_cast<std::uint32_t>(encode(c.values[i], result));
    }
  }
}

template <std::size_t m, std::size_t n>
void multiply_bytes(const Matrix& left, const Matrix& right, Matrix& sum, bool saturate) {
  constexpr std::size_t k = 16;
  const int sign = left.type.kind == Type::signed_int ? 0x80 : 0;
  const auto value = [&](std::uint32_t bits) {
    return ((static_cast<int>(bits) & 0xff) ^ sign) - sign;
  };
  std::array<int, m * k> a;
  std::array<int, k * n> b;
  std::array<int, m * n> products;
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = value(left.low[i]);
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = value(right.low[i]);
  for (std::size_t row = 0; row < m; ++row) {
    for (std::size_t j = 0; j < n; ++j) {
      int total = 0;
#pragma GCC unroll 16
      for (std::size_t i = 0; i < k; ++i) total += a[row * k + i] * b[i * n + j];
      products[row * n + j] = total;
    }
  }
  for (std::size_t i = 0; i < products.size(); ++i) {
    const std::int64_t exact = std::int64_t{static_cast<std::int32_t>(sum.low[i])} + products[i];
    sum.low[i] = static_cast<std::uint32_t>(
        saturate ? std::clamp<std::int64_t>(exact, INT32_MIN, INT32_MAX) : exact);
  }
}

/// Each product is added in turn, with one rounding.
void multiply_doubles(const Matrix& left, const Matrix& right, Matrix& sum) {
  constexpr std::size_t side = 8, k = 4;
  const auto at = [](const Matrix& matrix, std::size_t i) {
    return std::bit_cast<double>(std::uint64_t{matrix.high[i]} << 32U | matrix.low[i]);
  };
  std::array<double, side * k> a, b;
  std::array<double, side * side> c;
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = at(left, i);
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = at(right, i);
  for (std::size_t i = 0; i < c.size(); ++i) c[i] = at(sum, i);
  for (std::size_t i = 0; i < a.size(); ++i) {
#pragma GCC unroll 1
    for (std::size_t j = 0; j < side; ++j)
      c[i / k * side + j] = std::fma(a[i], b[i % k * side + j], c[i / k * side + j]);
  }
  for (std::size_t i = 0; i < c.size(); ++i) {
    sum.low[i] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(c[i]));
    sum.high[i] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(c[i]) >> 32U);
  }
}

}  // namespace

const Fragment::Places& Fragment::places() const {
  constexpr unsigned uses = 3, sizes = 4;
  static const std::vector<Places> known = [] {
    std::vector<Places> all(matrix_shapes.size() * uses * sizes);
    for (unsigned i = 0; i < all.size(); ++i) {
      const Type sized{.size = static_cast<std::uint8_t>(1U << i % sizes)};
      all[i] = find_places({i / sizes / uses, static_cast<Use>(i / sizes % uses), sized});
    }
    return all;
  }();
  return known[(shape * uses + use) * sizes + std::countr_zero(type.size)];
}

void multiply_add(const Matrix& a, const Matrix& b, Matrix& sum, unsigned shape, Type result,
                  bool saturate) {
  static const std::array of_bytes{vectorised<multiply_bytes<16, 16>>(),
                                   vectorised<multiply_bytes<32, 8>>(),
                                   vectorised<multiply_bytes<8, 32>>()};
  static const std::array of_floats{
      vectorised<multiply_floats<16, 16, 16, 16>>(), vectorised<multiply_floats<32, 8, 16, 16>>(),
      vectorised<multiply_floats<8, 32, 16, 16>>(), vectorised<multiply_floats<16, 16, 8, 4>>()};
  static const auto of_doubles = vectorised<multiply_doubles>();
  if (result == ptx::f64) return of_doubles(a, b, sum);
  result.is_integer() ? of_bytes[shape](a, b, sum, saturate) : of_floats[shape](a, b, sum, result);
}

}  // namespace dim3viz::sim
