#pragma once

// The names under which the child process leaves its answers for each launch.

#include <fmt/format.h>

namespace dim3viz {

inline std::string result_file(std::size_t launch) { return fmt::format("result-{}", launch); }

inline std::string output_file(std::size_t launch, unsigned region) {
  return fmt::format("out-{}-{}", launch, region);
}

}  // namespace dim3viz
