#pragma once

// nvcc's options, as people type them.

#include <span>
#include <string>
#include <vector>

#include "launch/arch.h"

namespace dim3viz {

/// How many of these words make up one of nvcc's options: 1 or 2, or 0 if the first is none.
std::size_t nvcc_flag_length(std::span<const std::string> words);

/// What device code is compiled for.
struct Target {
  std::string source;   ///< `compute_90a`
  std::string machine;  ///< `sm_90a`, which is the modelled GPU's if that can run it.
  std::string misfit;   ///< As the user gave it, if the GPU cannot.
  std::string too_old;  ///< What the user gave instead of `source`, which nvcc no longer has.
};

/// The user's options, sorted by the step of the build that they are for.
struct BuildFlags {
  /// Throws std::invalid_argument.
  BuildFlags(std::span<const std::string> typed, const Arch& gpu);

  std::vector<std::string> compile, link;
  std::vector<std::string> libraries;  ///< The names after `-l`.
  std::vector<std::string> include_folders;
  std::string language;  ///< After `-x`.
  Target target;
  bool relocatable = false;
  bool device_debug = false;
};

}  // namespace dim3viz
