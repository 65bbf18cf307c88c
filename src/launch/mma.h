#pragma once

// The tensor cores' instructions `mma` and `wgmma`, and which thread holds what for them.

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "launch/launch.h"

namespace dim3viz {

/// A type of the matrices that are multiplied.
enum class Factor : std::uint8_t { f16, bf16, tf32, f64, e4m3, e5m2, s8, u8, s4, u4, b1 };

std::string_view name_of(Factor factor);
std::optional<Factor> factor_named(std::string_view name);

constexpr unsigned bits_in(Factor factor) {
  return std::array{
      16U, 16U, 32U, 64U, 8U, 8U, 8U, 8U, 4U, 4U, 1U}[static_cast<std::size_t>(factor)];
}

/// D = A B + C, where A is `m` × `k` and B is `k` × `n`. D is held as C is.
struct Mma {
  enum Operand : std::uint8_t { a, b, c };

  struct Cell {
    unsigned row = 0, column = 0;
  };

  unsigned m = 16, n = 8, k = 16;
  Factor left = Factor::f16, right = left;
  unsigned sum_bits = 32;
  bool a_in_memory = false;  ///< Only `wgmma` can read A from shared memory. It always does B.

  bool by_warpgroup() const { return m == 64; }
  bool on_integers() const { return left >= Factor::s8; }
  unsigned threads() const { return by_warpgroup() ? 4 * warp_size : warp_size; }

  unsigned rows(Operand of) const { return of == b ? k : m; }
  unsigned columns(Operand of) const { return of == a ? k : n; }
  bool in_registers(Operand of) const {
    return of == c || (of == a ? !a_in_memory : !by_warpgroup());
  }

  /// Of each thread.
  unsigned elements(Operand of) const { return rows(of) * columns(of) / threads(); }
  unsigned per_register(Operand of) const {
    return std::max(32 / (of == c ? sum_bits : bits_in(left)), 1U);
  }
  unsigned registers(Operand of) const { return elements(of) / per_register(of); }

  /// Where a thread's element lies. Each four lanes share a row of A and of C, and a column of B.
  Cell cell(Operand of, unsigned thread, unsigned element) const {
    const unsigned group = thread % warp_size / 4, place = thread % 4;
    const unsigned run = of == c ? 2 : per_register(of), tile = element / run;
    const unsigned stacked = of == b || m == 8 ? 1 : 2;
    const unsigned across = thread / warp_size * 16 + tile % stacked * 8 + group;
    const unsigned along = (tile / stacked * 4 + place) * run + element % run;
    return of == b ? Cell{along, across} : Cell{across, along};
  }

  /// Whether PTX has such an instruction.
  bool exists() const;

  /// "m16n8k16.f16"
  std::string name() const;

  bool operator==(const Mma&) const = default;
};

/// From "m16n8k16". Its types are left as they are.
std::optional<Mma> mma_shaped(std::string_view shape);

}  // namespace dim3viz
