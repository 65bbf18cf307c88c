#pragma once

// Where the host code's variables lie, from the program's own debugging information.

#include "runtime/host_heap.h"

namespace dim3viz::runtime {

/// The static variable, or the one on this thread's stack, that holds this address.
std::optional<HostObject> host_variable_at(std::uint64_t address);

}  // namespace dim3viz::runtime
