#pragma once

#include <span>
#include <string_view>

namespace dim3viz::embedded {

/// A whole program that lessons can show with no nvcc.
struct ExampleProgram {
  std::string_view name;
  std::string_view recording;  ///< The bytes of its file.
};

/// One for each programs/NAME.cu or NAME.json.gz, unless this build has no runtime to record them
/// with.
std::span<const ExampleProgram> programs();

}  // namespace dim3viz::embedded
