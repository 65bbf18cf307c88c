#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compile/texts.h"

namespace dim3viz {

enum class Mode : std::uint8_t {
  written,   ///< `nvcc -G`: every branch and access is where the source has it.
  optimised  ///< As it would be built for speed.
};

inline std::string_view name_of(Mode mode) {
  return mode == Mode::written ? "written" : "optimised";
}

/// Everything that decides the PTX, apart from the files' contents.
struct CompileOptions {
  std::filesystem::path file;     ///< CUDA C++ or PTX: see `source_kind`.
  std::string example = "saxpy";  ///< One of `example_names()`, used if `file` is empty.
  Mode mode = Mode::written;
  int capability = 90;
  std::string standard;  ///< `c++17`. If empty, nvcc's default unless the file needs C++20.
  std::string target;    ///< `sm_90a`: what the code is compiled for. If empty, `capability` tells.
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;  ///< `NAME` or `NAME=VALUE`; they override the file's own.

  /// Kernels such as `tiled_product<8>`, instantiated if the file does not. A template's bare name
  /// gets suggested arguments, and naming a kernel that had to be left out is an error.
  std::vector<std::string> instances;

  Texts carried;  ///< What a scene brought along. If there are any, no file is read from the disk.
  Texts edits;    ///< Scratch copies, which are read in place of the files or the carried texts.
  std::vector<unsigned> off;  ///< Lines of the source that are switched off, in rising order.
  KeptTexts kept;

  bool operator==(const CompileOptions&) const = default;
};

}  // namespace dim3viz
