#pragma once

// Separate compilation: the PTX of several source files as one module.

#include "ptx/module.h"

namespace dim3viz::ptx {

struct Unit {
  Module module;
  /// The names that mean the same in all units, and whether this one's definition is the one that
  /// counts. It is not if it is weak or `.extern`.
  std::map<std::string, bool> shared_names;
};

/// A unit's own name gets a suffix if another unit has it too. A name that no unit defines is left
/// for the interpreter to provide or refuse. Only the first unit keeps its debugging sections.
Module link(std::vector<Unit> units);

}  // namespace dim3viz::ptx
