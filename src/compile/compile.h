#pragma once

#include <filesystem>
#include <stdexcept>

#include "base/progress.h"
#include "compile/options.h"
#include "launch/finding.h"
#include "launch/launch.h"
#include "ptx/kernel.h"

namespace dim3viz {

/// nvcc refused the source.
struct CompileError : std::runtime_error {
  struct Diagnostic {
    std::filesystem::path file;
    unsigned line = 0;
    std::string message;
  };

  using std::runtime_error::runtime_error;

  std::vector<Diagnostic> diagnostics;
  std::vector<std::filesystem::path> read;  ///< As `Compiled::read`.
};

/// A `#define` of an integer.
struct Macro {
  std::string name;
  long long value = 0;
};

struct KernelTemplate {
  struct Parameter {
    std::string name;
    bool is_type = false;
    std::string suggestion;
  };

  std::string name;
  std::vector<Parameter> parameters;

  /// `name<float, 16>`
  std::string suggested_name() const;
};

/// What `ptxas` gives a kernel when it is built for speed.
struct Resources {
  unsigned registers = 0;
  unsigned static_shared = 0;
};

/// A `<<<...>>>` of the file's whose block is constant.
struct WrittenLaunch {
  std::string kernel;  ///< With any template arguments that it states.
  Launch launch;
  bool whole = false;  ///< So is its grid. If not, it has one block.
  std::string file;
  unsigned line = 0;
  std::vector<std::string> arguments;  ///< Each a number, a pointer's `+3`, or empty.
};

struct Compiled {
  std::string text;  ///< The PTX.
  ptx::Module module;
  std::vector<ptx::Kernel> kernels;
  std::map<std::string, Resources> resources;  ///< By kernel symbol, where they can be had.

  /// The text of the user's files, without BOM or CR, by their names in `module.files`.
  std::map<std::string, std::string> sources;
  std::vector<std::filesystem::path> read;  ///< The user's files on which all this depends.
  std::vector<Finding> findings;            ///< About the source.

  std::map<std::string, std::string> left_out;  ///< Why, by the name of the kernel.

  std::vector<Macro> macros;  ///< With the values in force.
  std::vector<KernelTemplate> templates;
  std::vector<WrittenLaunch> launches;

  /// A PTX file is what it is, whichever was asked for.
  Mode mode() const { return module.debug ? Mode::written : Mode::optimised; }
};

/// Runs nvcc if need be, and never the file's host code. Throws CompileError, std::runtime_error
/// for a file or a compiler that cannot be used, and Cancelled.
Compiled compile(const CompileOptions& options, Progress& progress);

/// Only its PTX, for CUDA C++.
std::string make_ptx(const CompileOptions& options, Progress& progress);

/// As `ptx::find_kernel`, but it also explains a kernel that was left out or never instantiated.
const ptx::Kernel& find_kernel(const Compiled& compiled, std::string_view name);

/// False for PTX, and for an example as it was built in.
bool needs_nvcc(const CompileOptions& options);

std::vector<std::string> example_names();

/// The file's own `<<<grid, block, shared>>>` for this kernel, where constant.
std::optional<Launch> written_launch(const Compiled& compiled, const ptx::Kernel& kernel);

/// As `NAME=VALUE`: the constants that this launch passes, and any `// --arg` comments above it.
std::vector<std::string> written_arguments(const Compiled& compiled, const ptx::Kernel& kernel);

}  // namespace dim3viz
