#pragma once

#include <array>

#include "ptx/tokens.h"

namespace dim3viz::ptx {

/// What a `.loc` says. Files are named only at the module's end, so judging it waits until then.
struct Location {
  SourceLine line;
  std::optional<std::size_t> inlined_at;  ///< An earlier one.
};

using Names = std::map<std::string, Operand, std::less<>>;

/// What all of a module's functions say about places in their code.
struct Places {
  std::vector<Location> locations;

  /// A label's address is its instruction's number, counted through the whole module.
  std::map<std::string, std::uint64_t, std::less<>> labels;
  std::uint64_t instructions = 0;

  std::vector<Names> names;  ///< For each function with a body, those outside its inner braces.
};

/// Reads one function, from just after `.entry` or `.func`.
class FunctionReader {
 public:
  /// Until `parse` settles them, instructions have their line in the PTX as `line.number`, and as
  /// `line.file` how many `locations` there were then, or 0 before the function's first.
  FunctionReader(Tokens& tokens, Places& places) : tokens_(tokens), places_(places) {}

  /// Nothing for a declaration without a body.
  std::optional<Function> read(bool is_kernel);

 private:
  /// Braces hide names, and a label may be used before it is declared.
  struct Scope {
    std::size_t parent = 0;
    unsigned depth = 0;
    Names names;
    std::map<std::string, std::uint64_t, std::less<>> register_sets;  ///< `%r<8>`
  };

  void read_parameters(std::vector<unsigned>& list);
  void read_tuning();
  void read_body();
  void read_directive();
  void read_registers();
  void read_location();
  void read_label(std::string_view name);
  void read_statement();
  Operand read_operand();
  unsigned declare(Variable variable);
  void resolve(Operand& operand, std::size_t scope);

  Tokens& tokens_;
  Places& places_;
  Function function_;
  std::vector<Scope> scopes_{1};
  std::size_t scope_ = 0;
  std::vector<std::size_t> scope_of_instruction_, scope_of_table_;
  std::map<std::array<std::uint64_t, 3>, std::size_t> latest_location_;
  unsigned location_ = 0;
};

}  // namespace dim3viz::ptx
