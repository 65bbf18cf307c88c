#pragma once

// The named variables of a program, in terms of its steps.

#include <functional>

#include "ptx/variables.h"
#include "sim/program.h"

namespace dim3viz {

struct NamedVariable : ptx::SourceVariable {
  std::string function;
  unsigned file = 0;
  unsigned first_step = 0, end_step = 0;  ///< Its scope.
  std::optional<unsigned> frame_offset;   ///< If it lives in local memory.
  bool lasts = false;                     ///< It is the kernel's, and in scope until that returns.
};

struct VariablePlan {
  /// It may add to what the debugging information says of a function.
  using Amend = std::function<void(const ptx::Function&, ptx::SourceVariables&)>;

  VariablePlan(const sim::Program& program, const Amend& amend);

  /// An assignment whose register, if it has one, is now a slot.
  struct Set : ptx::Assignment {
    unsigned step = 0, variable = 0;
  };

  struct Place {
    unsigned zone = 0;       ///< Steps of one zone have the same variables in scope.
    unsigned first_set = 0;  ///< Those that follow this step end where the next step's begin.
  };

  std::vector<NamedVariable> variables;  ///< Routine by routine. `body` counts through them all.
  std::vector<unsigned> first_variable;  ///< Of each routine, and then their number.
  std::vector<Set> sets;
  std::vector<Place> places;  ///< For each step, and one more.

  /// What this name means on a line of the source.
  const NamedVariable* find(std::string_view name, ptx::SourceLine line) const;
};

}  // namespace dim3viz
