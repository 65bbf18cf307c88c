#include "sim/fragments.h"

#include <algorithm>

#include "sim/floats.h"
#include "sim/vectorised.h"

namespace dim3viz::sim {
namespace {

/// Deals out each four runs, so that their first elements come together, then their second ones.
unsigned shuffled(unsigned index, unsigned run) {
  return index / (4 * run) * (4 * run) + index % run * 4 + index / run % 4;
}

/// The matrix is cut into tiles that are eight runs across and four runs long. Each lane has one
/// run of each tile.
Fragment::Layout find_layout(const Fragment& fragment) {
  const bool down = fragment.runs_down();
  const unsigned run = fragment.run(), across = down ? fragment.columns() : fragment.rows();
  const unsigned tiles_along = (down ? fragment.rows() : fragment.columns()) / (4 * run);
  const unsigned abreast = across == 8 || (fragment.use == Fragment::b && across == 16) ? 1 : 2;
  Fragment::Layout layout{};
  for (unsigned element = 0; element < fragment.elements() && tiles_along > 0; ++element) {
    const unsigned tile = element / run;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const auto side = static_cast<std::uint8_t>(
          lane / 4 + 8 * (tile % abreast + tile / abreast / tiles_along * abreast));
      const auto along = static_cast<std::uint8_t>(
          (lane % 4 + tile / abreast % tiles_along * 4) * run + element % run);
      const auto [row, column] = layout.places[element][lane] =
          down ? Fragment::Place{along, side} : Fragment::Place{side, along};
      layout.indices[element][lane] = static_cast<std::uint16_t>(
          shuffled(row, fragment.use == Fragment::b ? run : 1) * fragment.columns() +
          shuffled(column, fragment.use == Fragment::a ? run : 2));
    }
  }
  return layout;
}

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
    const int least = type == ptx::f16 ? -14 : -126;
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

/// The exact products of a group and the addend are all cut off 25 bits below the largest exponent
/// among them. The group starts at `first`.
template <std::size_t m, std::size_t n, std::size_t k, std::size_t group>
void add_cut_products(const Numbers<m * k>& a, const Numbers<k * n>& b, const Numbers<m * n>& c,
                      std::size_t first, std::array<double, m * n>& totals) {
  constexpr std::int16_t least_exponent = -133, kept_bits = 25;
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
template <std::size_t m, std::size_t n, std::size_t k, std::size_t group>
void multiply_floats(const Matrix& left, const Matrix& right, Matrix& sum, Type result) {
  const auto a = singles_of<m * k>(left, true);
  const auto b = singles_of<k * n>(right, true);
  const float greatest = greatest_whole(a) * greatest_whole(b);
  for (std::size_t first = 0; first < k; first += group) {
    const auto c = singles_of<m * n>(sum, false);
    std::array<double, m * n> totals;
    if (loses_nothing(c, greatest)) {
      add_whole_products<m, n, k, group>(a, b, c, first, totals);
    } else {
      add_cut_products<m, n, k, group>({a, left.type}, {b, right.type}, {c, sum.type}, first,
                                       totals);
    }
    sum.type = result;
    if (result == ptx::f32) {
      for (std::size_t i = 0; i < m * n; ++i) sum.low[i] = truncated_single(totals[i]);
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

}  // namespace

const Fragment::Layout& Fragment::layout() const {
  constexpr unsigned uses = 3, sizes = 4;
  static const std::vector<Layout> known = [] {
    std::vector<Layout> all(matrix_shapes.size() * uses * sizes);
    for (unsigned i = 0; i < all.size(); ++i) {
      const Type sized{.size = static_cast<std::uint8_t>(1U << i % sizes)};
      all[i] = find_layout({i / sizes / uses, static_cast<Use>(i / sizes % uses), sized});
    }
    return all;
  }();
  return known[(shape * uses + use) * sizes + std::countr_zero(type.size)];
}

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

}  // namespace dim3viz::sim
