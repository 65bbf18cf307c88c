#pragma once

// One source file of a program, compiled.

#include "compile/nvcc.h"
#include "program/nvcc_flags.h"

namespace dim3viz {

/// Thrust takes minutes on a slow machine.
inline constexpr std::chrono::seconds build_time_limit{900};

struct CompiledUnit {
  std::string object;
  std::string ptx, described;  ///< As in `recorded::Module`. Both are empty for host code.
  std::string assembly;        ///< What ptxas said of the kernels.
  std::string registration;    ///< The function by which the object announces its device code.
  std::vector<Finding> findings;

  /// All the files that the compiler read, as it names them.
  std::vector<std::string> inputs;
};

/// Takes it from the cache if nothing has changed. Throws as `run_program` does.
CompiledUnit compile_unit(const std::string& file, const BuildFlags& flags, Progress& progress);

/// Returns their folder, which is to be searched after the toolkit's own.
std::filesystem::path write_fallback_headers(const Nvcc& nvcc);

/// Those of a unit's `inputs` that are not a library's.
std::vector<std::string> own_files(const std::vector<std::string>& inputs);

}  // namespace dim3viz
