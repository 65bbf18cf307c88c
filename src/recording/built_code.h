#pragma once

// A program's device code, which `dim3viz run` hands to the runtime in a file.

#include <filesystem>

#include "recording/recording.h"

namespace dim3viz {

/// What ptxas gives a kernel on the GPU that is modelled.
struct KernelResources {
  unsigned registers = 0, static_shared = 0, local_bytes = 0;
};

struct BuiltModule {
  recorded::Module module;
  std::map<std::string, KernelResources> resources;  ///< By symbol.
};

struct BuiltCode {
  std::vector<BuiltModule> modules;
  std::string misfit;  ///< What it was compiled for, if that cannot run on the GPU.
};

// These throw std::runtime_error.
void write_built_code(const std::filesystem::path& file, const BuiltCode& code);
BuiltCode read_built_code(const std::filesystem::path& file);

}  // namespace dim3viz
