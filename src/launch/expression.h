#pragma once

// Index expressions as users type them: C statements over CUDA's built-in variables.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "launch/dim3.h"

namespace dim3viz {

/// C's integer types after promotion, in the order in which the later one wins a conversion.
enum class IntegerType : std::uint8_t { int32, uint32, int64, uint64 };

/// A program with no branches: each node reads only earlier ones.
struct IndexProgram {
  enum class Op : std::uint8_t {
    // `a` is the axis.
    thread_idx,
    block_idx,
    block_dim,
    grid_dim,
    data_size,
    constant,
    convert,
    select,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    shift_left,
    shift_right,
    bit_and,
    bit_or,
    bit_xor,
    less,
    equal
  };

  struct Node {
    Op op = Op::constant;
    IntegerType type = IntegerType::int32;
    unsigned a = 0, b = 0, c = 0;
    std::int64_t value = 0;
  };

  std::vector<Node> nodes;
  std::array<unsigned, 3> index{};  ///< The nodes that give x, y and z.
  bool row_major = false;           ///< `index[0]` counts through all of the data.
};

/// Throws std::invalid_argument, with the cause and the fix.
IndexProgram parse_index_program(std::string_view text);

}  // namespace dim3viz
