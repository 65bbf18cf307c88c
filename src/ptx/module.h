#pragma once

// A PTX file as it was written, with the names inside each function resolved. What an instruction
// means is not known here.

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ptx/type.h"

namespace dim3viz::ptx {

/// A line of the user's own code. Number 0 stands for CUDA's headers and library, whose work is
/// put down to the line that called them.
struct SourceLine {
  unsigned file = 0;  ///< A key of `Module::files`.
  unsigned number = 0;

  auto operator<=>(const SourceLine&) const = default;
};

struct Operand {
  enum Kind : std::uint8_t {
    integer,   ///< `value`
    single,    ///< `value` holds a float's bits.
    real,      ///< `value` holds a double's bits.
    reg,       ///< Register number `value`.
    variable,  ///< `Function::variables[value]`
    label,     ///< `Function::body[value]`, or the body's end.
    symbol,    ///< `name`: something of the module's, a special register or `_`.
    address,   ///< `[parts...]`
    list       ///< `{parts...}`, `(parts...)` or `a|b`
  };

  Kind kind = integer;
  bool negated = false;
  std::uint64_t value = 0;
  std::uint64_t offset = 0;  ///< As in `name+8`.
  std::string name;
  std::vector<Operand> parts;
};

struct Instruction {
  std::string opcode;  ///< With its modifiers: `ld.global.f32`.
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  SourceLine line;
};

struct Variable {
  std::string name;
  Space space = Space::global;
  Type type;
  std::uint64_t size = 0;  ///< In bytes. 0 for `extern __shared__`.
  std::uint64_t alignment = 1;
  bool external = false;
  std::vector<Operand> initial;  ///< Numbers and addresses, each of `type`. The rest is zero.
};

struct SourceVariables;

struct Function {
  std::string name;
  bool is_kernel = false;
  unsigned registers = 0;
  std::vector<Variable> variables;
  std::vector<unsigned> results, parameters;  ///< Indices into `variables`.
  std::vector<Instruction> body;
  std::vector<std::vector<Operand>> branch_tables;  ///< For `brx`, which names one by its index.
  std::uint64_t most_threads = 0;                   ///< From `__launch_bounds__`; 0 if not stated.
  std::array<unsigned, 3> cluster{};             ///< From `__cluster_dims__`; zeros if not stated.
  std::shared_ptr<const SourceVariables> named;  ///< Null if `-G` has not named any.
};

struct Module {
  bool debug = false;  ///< Compiled with `-G`.
  std::map<unsigned, std::string> files;
  std::vector<Variable> variables;
  std::vector<Function> functions;  ///< Only those with a body.
  std::map<std::string, std::vector<std::uint8_t>, std::less<>> sections;
};

}  // namespace dim3viz::ptx
