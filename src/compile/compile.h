#pragma once

#include <filesystem>

#include "ptx/kernel.h"
#include "volume/progress.h"

namespace dim3viz {

enum class Mode : std::uint8_t {
  written,   ///< `nvcc -G`: every branch and access is where the source has it.
  optimised  ///< As it would be built for speed.
};

std::string_view name_of(Mode mode);

/// Throws std::invalid_argument.
Mode parse_mode(std::string_view text);

/// Everything that decides the PTX, apart from the files' contents.
struct CompileOptions {
  std::filesystem::path file;  ///< CUDA C++, or PTX if its name ends in `.ptx`.
  Mode mode = Mode::written;
  int capability = 90;
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;  ///< `NAME` or `NAME=VALUE`
};

struct Compiled {
  std::string text;  ///< The PTX.
  ptx::Module module;
  std::vector<ptx::Kernel> kernels;

  /// A PTX file is what it is, whichever was asked for.
  Mode mode() const { return module.debug ? Mode::written : Mode::optimised; }
};

/// Runs nvcc, and never the file's host code. Throws std::runtime_error with its messages.
std::string make_ptx(const CompileOptions& options, Progress& progress);

/// That if need be, and then reads the PTX.
Compiled compile(const CompileOptions& options, Progress& progress);

}  // namespace dim3viz
