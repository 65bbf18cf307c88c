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

/// A `<<<...>>>` of the file's.
struct WrittenLaunch {
  /// What is known of an argument that is a pointer, in bytes; otherwise 0.
  struct Pointer {
    std::uint64_t bytes = 0, element = 0;  ///< Of its allocation, and of the type it points to.
  };

  std::string kernel;  ///< With any template arguments that it states.
  Launch launch;
  bool whole = false;  ///< Its grid and its block are constant. If not, it has one block.
  std::string file;
  unsigned line = 0;
  std::vector<std::string> arguments;        ///< Each a number, a pointer's `+3`, or empty.
  std::vector<Pointer> pointers;             ///< One for each argument.
  std::string unknown_grid, unknown_shared;  ///< The expression, if it is not constant.
  std::string unknown_block;
  std::vector<unsigned> later_opt_ins;  ///< Places in `Compiled::opt_ins` of those that follow it.
};

/// A `cudaFuncSetAttribute` of the file's that sets a kernel's limit of dynamic shared memory.
struct WrittenOptIn {
  std::string kernel;  ///< As in `WrittenLaunch`; empty if it cannot be told.
  std::optional<long long> bytes;
  bool conditional = false;  ///< It is in a branch or a loop.
  std::string file;
  unsigned line = 0;
};

struct Compiled {
  std::string text;  ///< The PTX.
  ptx::Module module;
  std::vector<ptx::Kernel> kernels;
  std::map<std::string, Resources> resources;  ///< By kernel symbol, where they can be had.
  /// For `-G` code, the same source as it is built for speed, where that can be had.
  std::shared_ptr<const Compiled> optimised;

  /// The text of the user's files, without BOM or CR, by their names in `module.files`.
  std::map<std::string, std::string> sources;
  std::string source_name;    ///< Among `sources`, the one whose lines can be switched off, if any.
  std::vector<unsigned> off;  ///< Its lines that are.

  std::vector<std::filesystem::path> read;  ///< The user's files on which all this depends.
  Texts unedited;                 ///< Those files before any edits; empty if it was built in.
  std::vector<Finding> findings;  ///< About the source.

  std::map<std::string, std::string> left_out;  ///< Why, by the name of the kernel.

  std::vector<Macro> macros;  ///< With the values in force.
  std::vector<KernelTemplate> templates;
  std::vector<WrittenLaunch> launches;         ///< Those whose block is constant.
  std::vector<WrittenLaunch> unread_launches;  ///< The others.
  std::vector<WrittenOptIn> opt_ins;
  bool casts_pointers = false;  ///< Device code does, so it may use a part of an element.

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
