#include "compile/nvcc.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace dim3viz {
namespace {

bool runs(const std::string& path) { return access(path.c_str(), X_OK) == 0; }

}  // namespace

std::vector<std::string> find_nvcc() {
  constexpr const char* fix =
      "Install the CUDA toolkit (it needs no GPU) and set DIM3VIZ_NVCC to its nvcc, or give a .ptx "
      "file.";
  const char* chosen = std::getenv("DIM3VIZ_NVCC");
  if (chosen != nullptr && *chosen != '\0' && std::string_view(chosen) != DIM3VIZ_NVCC) {
    if (runs(chosen)) return {chosen};
    throw std::runtime_error(
        fmt::format("There is no nvcc at {}, which DIM3VIZ_NVCC names. {}", chosen, fix));
  }
  if (runs(DIM3VIZ_NVCC)) {
    if (runs(DIM3VIZ_HOST_COMPILER)) return {DIM3VIZ_NVCC, "-ccbin", DIM3VIZ_HOST_COMPILER};
    return {DIM3VIZ_NVCC};
  }
  const char* path = std::getenv("PATH");
  std::istringstream folders(fmt::format("{}:/usr/local/cuda/bin", path != nullptr ? path : ""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (runs(folder + "/nvcc")) return {folder + "/nvcc"};
  }
  throw std::runtime_error(
      fmt::format("A .cu file needs nvcc, and there is none on PATH. {}", fix));
}

}  // namespace dim3viz
