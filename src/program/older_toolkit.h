#pragma once

// The runtime has the functions and structures of CUDA 13. Some differ in CUDA 12.

#include "compile/nvcc.h"

namespace dim3viz {

/// What to add to the link's arguments, so that a program that `nvcc` has compiled can call the
/// runtime. Throws std::runtime_error for a toolkit that is neither 12 nor 13.
std::vector<std::string> toolkit_adapters(const Nvcc& nvcc);

}  // namespace dim3viz
