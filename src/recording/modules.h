#pragma once

#include "recording/recording.h"

namespace dim3viz {

struct ModuleCode {
  ptx::Module code;  ///< Its texts, linked. Its files have the names that places use.
  std::vector<ptx::Kernel> kernels;
};

/// Gives what the program ran, with the same variables and functions in the same order. Throws
/// ptx::SyntaxError.
ModuleCode read_module(const recorded::Module& module);

}  // namespace dim3viz
