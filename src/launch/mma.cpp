#include "launch/mma.h"

#include <fmt/format.h>

#include "base/pattern.h"

namespace dim3viz {
namespace {

constexpr auto factor_names = std::to_array<std::string_view>(
    {"f16", "bf16", "tf32", "f64", "e4m3", "e5m2", "s8", "u8", "s4", "u4", "b1"});

}  // namespace

std::string_view name_of(Factor factor) { return factor_names[static_cast<std::size_t>(factor)]; }

std::optional<Factor> factor_named(std::string_view name) {
  const auto* found = std::ranges::find(factor_names, name);
  if (found == factor_names.end()) return std::nullopt;
  return static_cast<Factor>(found - factor_names.begin());
}

bool Mma::exists() const {
  const unsigned bits = bits_in(left), depth = k * bits;
  const bool alike = left == right || (bits <= 8 && bits == bits_in(right) &&
                                       on_integers() == (right >= Factor::s8));
  const bool halves = left == Factor::f16 || left == Factor::e4m3 || left == Factor::e5m2;
  if (!alike || !(sum_bits == (bits == 64 ? 64 : 32) || (sum_bits == 16 && halves))) return false;
  if (by_warpgroup())
    return depth == 256 && n % 8 == 0 && n >= 8 && n <= 256 && bits != 64 && bits != 4;
  if (n != 8) return false;
  if (bits == 64) return (m == 8 && k == 4) || (m == 16 && (k == 4 || k == 8 || k == 16));
  return m == 16 ? depth == 128 || depth == 256 : m == 8 && depth == 128 && on_integers();
}

std::string Mma::name() const { return fmt::format("m{}n{}k{}.{}", m, n, k, name_of(left)); }

std::optional<Mma> mma_shaped(std::string_view shape) {
  static const Pattern sizes(R"(m(\d{1,3})n(\d{1,3})k(\d{1,3}))");
  const auto match = sizes.match(std::string(shape.substr(0, 20)));
  if (!match) return std::nullopt;
  const auto size = [&](int which) { return static_cast<unsigned>(std::stoi((*match)[which])); };
  return Mma{size(1), size(2), size(3)};
}

}  // namespace dim3viz
