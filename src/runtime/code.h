#pragma once

// The device code that the program has registered.

#include "runtime/call.h"
#include "sim/module.h"

namespace dim3viz::runtime {

struct KernelCode {
  const sim::Module* module = nullptr;
  unsigned module_number = 0;  ///< As in `Recording::modules`.
  ptx::Kernel described;       ///< Its names and types.

  // What ptxas gives it on the GPU that is modelled.
  unsigned registers = 0, static_shared = 0, local_bytes = 0, constant_bytes = 0;

  int capability = 0;                   ///< That it was compiled for.
  const void* host_function = nullptr;  ///< What host code calls it.

  /// As `cudaFuncSetAttribute` has set them.
  std::optional<unsigned> most_dynamic_shared;
  int carveout = -1;
  Dim3 cluster{0};
  bool allows_large_clusters = false;

  unsigned largest_cluster() const { return allows_large_clusters ? 16 : 8; }

  /// Throws sim::Unsupported.
  const sim::Program& program() const { return module->program(described.symbol); }
};

/// Loads whatever has been registered since the last call, and adds it to the journal.
void load_registered_code(Context& context);

/// Gives the variables their initial values again.
void reset_variables(Context& context);

/// `function` is what host code calls the kernel, or its `cudaKernel_t`. Throws Failure.
KernelCode& kernel_of(Context& context, const void* function);

/// The region of the variable that has this address in host code.
std::optional<unsigned> variable_of(Context& context, const void* symbol);

}  // namespace dim3viz::runtime
