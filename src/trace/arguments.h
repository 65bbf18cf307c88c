#pragma once

#include "launch/dim3.h"
#include "ptx/kernel.h"

namespace dim3viz {

/// An input of the kernel, and what it is set to.
struct Argument {
  ptx::Input input;
  std::string value;  ///< As `--arg` takes it. Empty for a variable that keeps its initial value.
  bool given = false;
};

/// One for each of the kernel's inputs: as `given` says (`NAME=VALUE`; the last counts), or else a
/// default that suits data of `size`. Throws std::invalid_argument for a name that it lacks.
std::vector<Argument> choose_arguments(const ptx::Kernel& kernel,
                                       const std::vector<std::string>& given, Size3 size);

/// No default buffer is larger.
inline constexpr std::uint64_t largest_default_buffer = std::uint64_t{1} << 31U;

}  // namespace dim3viz
