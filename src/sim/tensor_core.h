#pragma once

// How a tensor core adds products. CUDA does not specify that, so it is as on an H100.

#include "sim/program.h"

namespace dim3viz::sim {

inline constexpr Type e4m3{Type::floating, 1}, e5m2{Type::brain_float, 1};

/// The bits of each element, row by row. Doubles have their upper halves in `high`.
struct Matrix {
  Type type;
  alignas(32) std::array<std::uint32_t, 512> low, high;
};

/// For WMMA. Makes `sum` `a b + sum`, with elements of the type `result`.
void multiply_matrices(const Matrix& a, const Matrix& b, Matrix& sum, unsigned shape, Type result,
                       bool saturate);

/// The same for one warp's rows and eight columns of a product, whose factors have its `tile_type`.
void multiply_tile(const Product& product, const Matrix& a, const Matrix& b, Matrix& sum,
                   Type result, bool saturate);

/// Integers stay packed along k, so that a `Matrix` has words of them.
Type tile_type(Factor factor);

}  // namespace dim3viz::sim
