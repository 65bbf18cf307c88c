#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "base/text.h"
#include "launch/launch.h"

namespace dim3viz {

/// A launch as CUDA writes it, of which only the kernel's name is needed.
struct Call {
  std::string kernel;
  std::optional<Launch> launch;
  std::vector<std::string> arguments;  ///< `VALUE` by position, or `NAME=VALUE`.
};

/// `add<<<4, dim3(16, 16), 1024>>>(out, sums, n=256);` Throws std::invalid_argument.
Call parse_call(std::string_view text);

/// `add<<<4, (16, 16)>>>`
std::string print_call(std::string_view kernel, const Launch& launch);

}  // namespace dim3viz
