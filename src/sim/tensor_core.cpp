#include "sim/tensor_core.h"

#include <algorithm>

#include "sim/floats.h"
#include "sim/vectorised.h"

namespace dim3viz::sim {
namespace {

template <std::size_t count>
using Singles = std::array<float, count>;

template <std::size_t count>
Singles<count> singles_of(const Matrix& matrix, bool is_factor) {
  Singles<count> values;
  const auto take = [&](const auto& single) {
    for (std::size_t i = 0; i < count; ++i) values[i] = std::bit_cast<float>(single(matrix.low[i]));
  };
  if (matrix.type == ptx::f16) {
    take([](std::uint32_t bits) { return single_of_half(bits); });
  } else if (matrix.type.size == 1) {
    take([&](std::uint32_t bits) {
      return single_of_half(half_of_byte(bits, matrix.type == e5m2));
    });
  } else if (matrix.type == ptx::bf16) {
    take([](std::uint32_t bits) { return bits << 16U; });
  } else {
    // TensorFloat-32 has only ten bits of fraction.
    take([kept = is_factor ? ~0U << 13U : ~0U](std::uint32_t bits) { return bits & kept; });
  }
  return values;
}

/// Numbers as a tensor core takes them apart. A subnormal one keeps the least exponent.
template <std::size_t count>
struct Numbers {
  static constexpr std::int16_t exponent_of_zero = -1000;

  Numbers(const Singles<count>& singles, Type type) {
    const int least = type == e4m3 ? -6 : type == ptx::f16 || type == e5m2 ? -14 : -126;
    for (std::size_t i = 0; i < count; ++i) {
      const auto bits = std::bit_cast<std::uint32_t>(singles[i]);
      const int exponent = std::max(static_cast<int>(bits >> 23U & 0xffU) - 127, least);
      values[i] = singles[i];
      exponents[i] = static_cast<std::int16_t>(bits << 1U == 0 ? exponent_of_zero : exponent);
    }
  }

  alignas(32) std::array<double, count> values;
  alignas(32) std::array<std::int16_t, count> exponents;
};

/// The greatest magnitude among them if all are whole numbers, and otherwise infinity.
template <std::size_t count>
float greatest_whole(const Singles<count>& values) {
  std::uint32_t greatest = 0, broken = 0;
  for (const float value : values) {
    greatest = std::max(greatest, std::bit_cast<std::uint32_t>(std::abs(value)));
    broken |= ones_if(value != std::trunc(value));
  }
  return broken != 0 ? HUGE_VALF : std::bit_cast<float>(greatest);
}

/// Whether whole products up to `greatest` can be added to these with nothing cut off.
template <std::size_t count>
bool loses_nothing(const Singles<count>& addends, float greatest) {
  std::uint32_t safe = ones_if(greatest <= 0x1p19F);
  for (const float addend : addends) {
    safe &= ones_if(std::abs(addend) < 0x1p24F) &
            (ones_if(addend == std::trunc(addend)) | ones_if(4 * std::abs(addend) >= greatest));
  }
  return safe != 0;
}

/// Cut off as a float would be, with no rounding.
std::uint32_t truncated_single(double value) {
  const double whole_units = std::trunc(value * 0x1p149) * 0x1p-149;
  const auto bits = std::bit_cast<std::uint64_t>(whole_units) >> 29U << 29U;
  const auto single = static_cast<float>(std::bit_cast<double>(bits));
  return std::isnan(single) ? 0x7fffffff : std::bit_cast<std::uint32_t>(single);
}

/// The exact products of a group and the addend are all cut off `kept_bits` below the largest
/// exponent among them. The group starts at `first`.
template <std::size_t m, std::size_t n, std::size_t k, std::size_t group, int kept_bits>
void add_cut_products(const Numbers<m * k>& a, const Numbers<k * n>& b, const Numbers<m * n>& c,
                      std::size_t first, std::array<double, m * n>& totals) {
  constexpr std::int16_t least_exponent = -133;
  for (std::size_t row = 0; row < m; ++row) {
    std::array<std::int16_t, n> largest;
    for (std::size_t j = 0; j < n; ++j)
      largest[j] = std::max(c.exponents[row * n + j], least_exponent);
    for (std::size_t i = first; i < first + group; ++i) {
#pragma GCC unroll 1
      for (std::size_t j = 0; j < n; ++j) {
        largest[j] = std::max(largest[j], static_cast<std::int16_t>(a.exponents[row * k + i] +
                                                                    b.exponents[i * n + j]));
      }
    }
    std::array<double, n> scales;
#pragma GCC unroll 1
    for (std::size_t j = 0; j < n; ++j) scales[j] = power_of_two(kept_bits - largest[j]);
#pragma GCC unroll 1
    for (std::size_t j = 0; j < n; ++j) {
      double total = 0.0 + std::trunc(c.values[row * n + j] * scales[j]);
#pragma GCC unroll 16
      for (std::size_t i = 0; i < group; ++i)
        total +=
            std::trunc(a.values[row * k + first + i] * b.values[(first + i) * n + j] * scales[j]);
      totals[row * n + j] = total / scales[j];
    }
  }
}

/// The same, and much quicker, where nothing would be cut off.
template <std::size_t m, std::size_t n, std::size_t k, std::size_t group>
void add_whole_products(const Singles<m * k>& a, const Singles<k * n>& b, const Singles<m * n>& c,
                        std::size_t first, std::array<double, m * n>& totals) {
  for (std::size_t row = 0; row < m; ++row) {
#pragma GCC unroll 1
    for (std::size_t j = 0; j < n; ++j) {
      float products = 0;
#pragma GCC unroll 16
      for (std::size_t i = 0; i < group; ++i)
        products += a[row * k + first + i] * b[(first + i) * n + j];
      totals[row * n + j] = double{c[row * n + j]} + products;
    }
  }
}

/// After each group, the sums are cut to floats, or rounded to halves.
template <std::size_t m, std::size_t n, std::size_t k, std::size_t group, int kept_bits = 25>
void multiply_floats(const Matrix& left, const Matrix& right, Matrix& sum, Type result) {
  const auto a = singles_of<m * k>(left, true);
  const auto b = singles_of<k * n>(right, true);
  const float greatest = greatest_whole(a) * greatest_whole(b);
  for (std::size_t first = 0; first < k; first += group) {
    const auto c = singles_of<m * n>(sum, false);
    std::array<double, m * n> totals;
    if (kept_bits == 25 && loses_nothing(c, greatest)) {
      add_whole_products<m, n, k, group>(a, b, c, first, totals);
    } else {
      add_cut_products<m, n, k, group, kept_bits>({a, left.type}, {b, right.type}, {c, sum.type},
                                                  first, totals);
    }
    sum.type = result;
    if (result == ptx::f32) {
      constexpr std::uint32_t kept = ~0U << std::max(23 - kept_bits, 0);
      for (std::size_t i = 0; i < m * n; ++i)
        sum.low[i] = truncated_single(totals[i]) & (std::isnan(totals[i]) ? ~0U : kept);
    } else {
      for (std::size_t i = 0; i < m * n; ++i)
        sum.low[i] = static_cast<std::uint32_t>(encode(totals[i], result));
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

void multiply_tile_of_doubles(const Product& product, const Matrix& a, const Matrix& b,
                              Matrix& sum) {
  const auto at = [](const Matrix& matrix, std::size_t i) {
    return std::bit_cast<double>(std::uint64_t{matrix.high[i]} << 32U | matrix.low[i]);
  };
  for (unsigned cell = 0; cell < product.m * 8; ++cell) {
    double total = at(sum, cell);
    for (unsigned i = 0; i < product.k; ++i)
      total = std::fma(at(a, cell / 8 * product.k + i), at(b, i * 8 + cell % 8), total);
    sum.low[cell] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(total));
    sum.high[cell] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(total) >> 32U);
  }
}

template <unsigned bits>
int dot_of_words(const Product& product, std::uint32_t a, std::uint32_t b) {
  if (bits == 1) return std::popcount(product.by_and ? a & b : a ^ b);
  const auto part = [](std::uint32_t word, unsigned shift, Factor factor) {
    const std::uint32_t sign = factor == Factor::s8 || factor == Factor::s4 ? 1U << (bits - 1) : 0;
    return static_cast<int>(((word >> shift & ((1U << bits) - 1)) ^ sign) - sign);
  };
  int total = 0;
  for (unsigned shift = 0; shift < 32; shift += bits)
    total += part(a, shift, product.left) * part(b, shift, product.right);
  return total;
}

template <unsigned bits>
void multiply_words(const Product& product, const Matrix& a, const Matrix& b, Matrix& sum,
                    bool saturate) {
  const unsigned words = product.k * bits / 32;
  for (unsigned row = 0; row < std::min(product.m, 16U); ++row) {
    std::array<int, 8> totals{};
    for (unsigned i = 0; i < words; ++i) {
      for (unsigned j = 0; j < 8; ++j)
        totals[j] += dot_of_words<bits>(product, a.low[row * words + i], b.low[i * 8 + j]);
    }
    for (unsigned j = 0; j < 8; ++j) {
      std::uint32_t& cell = sum.low[row * 8 + j];
      const std::int64_t exact = std::int64_t{static_cast<std::int32_t>(cell)} + totals[j];
      cell = static_cast<std::uint32_t>(
          saturate ? std::clamp<std::int64_t>(exact, INT32_MIN, INT32_MAX) : exact);
    }
  }
}

/// An H100's `mma` makes halves of 8-bit floats. Their pairs along k go in turn to two products,
/// and the addend comes last.
template <std::size_t k>
void multiply_as_halves(const Matrix& left, const Matrix& right, Matrix& sum, Type result) {
  Matrix a, b, products;
  a.type = b.type = ptx::f16;
  for (std::size_t i = 0; i < k; ++i) {
    const std::size_t place = i / 2 % 2 * (k / 2) + i / 4 * 2 + i % 2;
    for (std::size_t row = 0; row < 16; ++row)
      a.low[row * k + place] = half_of_byte(left.low[row * k + i], left.type == e5m2);
    for (std::size_t j = 0; j < 8; ++j)
      b.low[place * 8 + j] = half_of_byte(right.low[i * 8 + j], right.type == e5m2);
  }
  products.type = result;
  products.low.fill(0);
  multiply_floats<16, 8, k, k / 2>(a, b, products, result);
  for (std::size_t i = 0; i < 128; ++i)
    sum.low[i] = static_cast<std::uint32_t>(
        encode(decode(sum.low[i], sum.type) + decode(products.low[i], result), result));
}

}  // namespace

void multiply_matrices(const Matrix& a, const Matrix& b, Matrix& sum, unsigned shape, Type result,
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

void multiply_tile(const Product& product, const Matrix& a, const Matrix& b, Matrix& sum,
                   Type result, bool saturate) {
  static const std::array of_words{vectorised<multiply_words<1>>(), vectorised<multiply_words<4>>(),
                                   vectorised<multiply_words<8>>()};
  static const std::array of_floats{vectorised<multiply_floats<16, 8, 4, 4>>(),
                                    vectorised<multiply_floats<16, 8, 8, 8>>(),
                                    vectorised<multiply_floats<16, 8, 16, 16>>(),
                                    vectorised<multiply_floats<16, 8, 32, 32, 13>>()};
  static const std::array as_halves{vectorised<multiply_as_halves<16>>(),
                                    vectorised<multiply_as_halves<32>>()};
  static const auto of_doubles = vectorised<multiply_tile_of_doubles>();
  const unsigned bits = bits_in(product.left);
  if (product.on_integers()) return of_words[bits / 4](product, a, b, sum, saturate);
  if (bits == 64) return of_doubles(product, a, b, sum);
  if (bits == 8 && !product.by_warpgroup()) return as_halves[product.k / 32](a, b, sum, result);
  of_floats[std::countr_zero(product.k) - 2](a, b, sum, result);
}

Type tile_type(Factor factor) {
  if (factor >= Factor::s8) return ptx::u32;
  return std::array{
      ptx::f16, ptx::bf16, ptx::f32, ptx::f64, e4m3, e5m2}[static_cast<std::size_t>(factor)];
}

}  // namespace dim3viz::sim
