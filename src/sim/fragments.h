#pragma once

// How a warp holds a matrix for WMMA. CUDA does not specify that, so it is as on an H100.

#include "sim/program.h"

namespace dim3viz::sim {

/// A matrix of `m` × `k` times one of `k` × `n`.
struct MatrixShape {
  unsigned m, n, k;
};

inline constexpr std::array<MatrixShape, 5> matrix_shapes{
    {{16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8}, {8, 8, 4}}};

struct Fragment {
  enum Use : std::uint8_t { a, b, sum };

  static constexpr unsigned most_elements = 16;  ///< Of each lane.

  unsigned shape = 0;  ///< Of `matrix_shapes`.
  Use use = a;
  Type type;  ///< TensorFloat-32 is `f32`.

  unsigned rows() const { return use == b ? matrix_shapes[shape].k : matrix_shapes[shape].m; }
  unsigned columns() const { return use == a ? matrix_shapes[shape].k : matrix_shapes[shape].n; }
  unsigned elements() const { return rows() * columns() / warp_size; }

  /// Whether a lane's neighbouring elements lie in a column rather than in a row, and how many do.
  bool runs_down() const { return use == b || (use == sum && rows() < columns()); }
  unsigned run() const { return use == sum ? 2 : std::max(4U / type.size, 1U); }

  struct Place {
    std::uint8_t row, column;
  };
  /// By element and lane.
  struct Layout {
    std::array<std::array<Place, warp_size>, most_elements> places;
    /// In a `Matrix` whose axes n and k are shuffled in a way that does not change a product.
    /// Unless the fragment `runs_down`, each four lanes have neighbouring ones.
    std::array<std::array<std::uint16_t, warp_size>, most_elements> indices;
  };
  const Layout& layout() const;

  unsigned per_register() const { return std::max(4U / type.size, 1U); }
  unsigned registers() const { return elements() / per_register(); }

  /// A factor of halves repeats those until it has eight.
  unsigned declared_registers() const { return use != sum && type == ptx::f16 ? 8 : registers(); }
};

}  // namespace dim3viz::sim
