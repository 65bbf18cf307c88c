#pragma once

// The two sources of a kernel's inputs.

#include "ptx/dwarf.h"
#include "ptx/kernel.h"
#include "ptx/variables.h"

namespace dim3viz::ptx {

/// The parameters of `function`; nothing if `entry` does not describe every one.
std::optional<std::vector<Input>> described_parameters(const Function& function,
                                                       const DebugEntry& entry,
                                                       const DebugInfo& info);
Input described_variable(const Variable& variable, const DebugEntry& entry, const DebugInfo& info);

/// None for a type that has too many.
std::vector<Part> described_parts(std::uint64_t type, const DebugInfo& info);

/// A parameter that is used as an address is a buffer of whatever is first moved through it.
std::vector<Input> inferred_parameters(const Function& function);
Input inferred_variable(const Variable& variable);

}  // namespace dim3viz::ptx
