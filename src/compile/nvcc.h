#pragma once

#include <string>
#include <vector>

namespace dim3viz {

/// The start of a command that runs nvcc: $DIM3VIZ_NVCC, else the one that built this program with
/// its host compiler, else the one on PATH. Throws std::runtime_error if there is none.
std::vector<std::string> find_nvcc();

}  // namespace dim3viz
