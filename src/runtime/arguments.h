#pragma once

// A launch's parameters, by their names in the kernel.

#include "runtime/allocations.h"
#include "runtime/work.h"

namespace dim3viz::runtime {

/// A parameter, or a field of one, that is a pointer.
struct PointerArgument {
  const ptx::Input* input = nullptr;
  std::uint64_t address = 0;
  Allocation* allocation = nullptr;  ///< Null if it points to none.
};

std::vector<PointerArgument> pointer_arguments(Context& context, const KernelWork& work);

/// As `recorded::KernelLaunch::arguments`.
std::vector<std::string> describe_arguments(Context& context, const KernelWork& work);

}  // namespace dim3viz::runtime
