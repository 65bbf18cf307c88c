#pragma once

// What the program's start-up code says of its kernels and variables. That comes before `main`, and
// needs no context.

#include <optional>
#include <string>
#include <vector>

namespace dim3viz::runtime {

/// A kernel or a variable, as device code names it.
struct Registered {
  std::optional<unsigned> module;  ///< None if it was not compiled by `dim3viz run`.
  std::string symbol;
};

std::optional<Registered> registered_kernel(const void* function);
std::optional<Registered> registered_variable(const void* address);

struct ManagedVariable {
  Registered name;
  void** host_pointer = nullptr;  ///< Through which host code uses it.
};

/// Those that have been registered since the last call.
std::vector<ManagedVariable> take_managed_variables();

}  // namespace dim3viz::runtime
