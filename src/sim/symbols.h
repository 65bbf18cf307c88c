#pragma once

#include "sim/module.h"

namespace dim3viz::sim {

/// Thrown while decoding an instruction, which then becomes a refusal.
struct NotUnderstood {
  std::string what;  ///< "the variable x"; empty for the instruction as a whole.
};

/// Gives the addresses of what a kernel names. It notes the functions that the program then needs,
/// and lays out its shared memory.
class Symbols {
 public:
  /// Given where dynamic shared memory will start, it gives shared variables their true places.
  Symbols(const Module& module, const ptx::Function& kernel, Program& program,
          std::optional<std::uint64_t> dynamic_offset);

  /// In the symbol's own space, which for all but shared memory is the generic one.
  std::uint64_t address_of(const std::string& symbol);

  /// For a function's own shared variable.
  std::uint64_t address_of(const ptx::Variable& variable);

  /// The start of the shared memory that the system keeps for cooperative groups.
  std::uint64_t reserved_shared();

  /// Where a cooperative launch counts the blocks that have arrived.
  std::uint64_t grid_workspace();

  bool defines_function(const std::string& name) const {
    return module_.function_named(name) != nullptr;
  }

  /// Makes the function one of the program's routines.
  void need(const ptx::Function& function);

  /// The functions named so far, in the order of `Program::routines`.
  const std::vector<const ptx::Function*>& needed() const { return needed_; }

  Slot constant(std::uint64_t value);
  unsigned line_index(ptx::SourceLine line);

  std::uint64_t dynamic_alignment = 1;

 private:
  std::uint64_t place_shared(unsigned region, std::uint64_t alignment);

  const Module& module_;
  Program& program_;
  std::optional<std::uint64_t> dynamic_offset_, dynamic_shared_;
  std::vector<const ptx::Function*> needed_;
  std::map<std::uint64_t, Slot> constants_{{0, -1}};
  std::map<ptx::SourceLine, unsigned> lines_;
};

/// A literal as a value of `type`.
std::uint64_t bits_of(const ptx::Operand& literal, Type type);

}  // namespace dim3viz::sim
