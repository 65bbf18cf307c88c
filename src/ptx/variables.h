#pragma once

// The variables of the user's own functions, and the instructions that set them.

#include "ptx/module.h"

namespace dim3viz::ptx {

/// One number or pointer of a variable.
struct Part {
  enum Kind : std::uint8_t { number, character, pointer, reference };

  std::string path;  ///< `.x` or `[2]`. It is empty if the part is the whole.
  std::uint64_t offset = 0;
  Type type;  ///< `pred` for `bool`.
  Kind kind = number;
  std::uint64_t target_size = 1;  ///< Of what it points to.
};

/// Structs and arrays with more parts than this are not followed.
inline constexpr std::size_t most_parts = 64;

/// A variable gets a value once an instruction has run.
struct Assignment {
  enum Source : std::uint8_t {
    reg,        ///< Register `value`.
    restated,   ///< The same, but it may only repeat the value that the variable has.
    constant,   ///< `value` has its bits.
    parameter,  ///< The function's parameter number `value`.
    local,      ///< The variable's own place in local memory.
    lost        ///< The compiler has not said where the value is.
  };

  unsigned instruction = 0;
  Source source = reg;
  std::uint64_t value = 0;
  unsigned line = 0;
};

/// The code of a function, or of one call that was inlined into it.
struct Body {
  std::string name;
  unsigned begin = 0, end = 0;  ///< Instructions.
  unsigned sample = 0;          ///< One of them that is in the body's own file.
  std::vector<unsigned> lines;  ///< From `begin` on. Inlined code has the line of its call.

  unsigned line_of(unsigned instruction) const { return lines[instruction - begin]; }
};

struct SourceVariable {
  std::string name;
  unsigned body = 0;
  bool is_parameter = false;
  unsigned line = 0, last_line = 0;  ///< From its declaration to the last code in its scope,
  unsigned begin = 0, end = 0;       ///< and the same in instructions.
  std::vector<Part> parts;           ///< None if it has too many.

  std::optional<std::uint64_t> local_offset;  ///< In the depot, where any store may set it.
  std::vector<Assignment> assignments;
  /// A value that it gets without an instruction of its own. Only the source tells where.
  std::optional<Assignment> unplaced;
};

struct SourceVariables {
  std::vector<Body> bodies;
  std::vector<SourceVariable> variables;  ///< Each body's are in the order of their declarations.
};

/// Whether the instruction puts a result in this register.
bool sets_register(const Instruction& instruction, std::uint64_t number);

}  // namespace dim3viz::ptx
