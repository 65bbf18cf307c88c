#pragma once

// A launch whose host code did run, so that nothing about it needs guessing.

#include <map>

#include "guess/arguments.h"
#include "sim/device.h"

namespace dim3viz {

struct RealLaunch {
  /// How the host code laid out an allocation with padded rows.
  struct Rows {
    std::uint64_t pitch = 0, row_bytes = 0;
    ptx::Element element;  ///< It has no name if the host never showed it.
  };

  sim::Device device;  ///< As the launch found it.
  std::vector<std::byte> parameters;
  std::map<unsigned, Rows> pitched;  ///< By region.
};

/// Gives each argument that is still a guess the value that it had, and each buffer whose size is a
/// guess the size that it had. Throws std::invalid_argument.
void take_real_arguments(std::vector<Argument>& arguments, const RealLaunch& real,
                         const sim::Program& program, const ptx::Function& kernel);

}  // namespace dim3viz
