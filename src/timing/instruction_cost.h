#pragma once

// What an instruction of PTX takes once `ptxas` has turned it into machine code.

#include "ptx/module.h"

namespace dim3viz {

struct InstructionCost {
  enum Kind : std::uint8_t { arithmetic, load, store, atomic, shuffle, barrier, branch };

  float slots = 1;  ///< Machine instructions. Fewer than 1 if it often merges with another.
  /// How many of those are for each of the narrower units.
  float singles = 0, logic = 0, products = 0, doubles = 0, special = 0;
  float chain = 1;   ///< Dependent instructions of plain arithmetic that take as long.
  float cycles = 0;  ///< Further latency, apart from that of memory.
  Kind kind = arithmetic;
  bool branches_inside = false;  ///< So that nothing after it can start before it has ended.
};

InstructionCost cost_of(const ptx::Instruction& instruction);

/// The part of an integer division that depends only on its divisor, and is not in `cost_of`.
inline constexpr InstructionCost reciprocal_cost{
    .slots = 11, .logic = 3, .products = 3, .special = 3, .cycles = 75};

/// An opcode, cut at its dots.
class Opcode {
 public:
  explicit Opcode(std::string_view text);

  std::string_view name() const { return words_.front(); }
  bool is(std::initializer_list<std::string_view> names) const;
  bool has(std::string_view modifier) const;

  /// The first and the last that it names. A conversion goes from the last to the first.
  ptx::Type type, from;

 private:
  std::vector<std::string_view> words_;
};

}  // namespace dim3viz
