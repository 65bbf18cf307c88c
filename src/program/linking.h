#pragma once

// Makes a program of compiled units and dim3viz's runtime.

#include "compile/nvcc.h"
#include "program/unit.h"
#include "recording/built_code.h"

namespace dim3viz {

struct LinkedProgram {
  std::filesystem::path executable;
  BuiltCode code;
  bool per_thread_streams = false;
};

/// `files` name the units. The program lies in `nvcc`'s folder. Throws CompileError.
LinkedProgram link_program(const std::vector<std::string>& files, std::vector<CompiledUnit> units,
                           const BuildFlags& flags, const Nvcc& nvcc);

}  // namespace dim3viz
