#include "program/libraries.h"

#include <algorithm>

#include "base/text.h"

namespace dim3viz {
namespace {

constexpr HostLibrary host_libraries[] = {
    {"cublas", "cuBLAS"},     {"cufft", "cuFFT"},       {"curand", "cuRAND's host API"},
    {"cusparse", "cuSPARSE"}, {"cusolver", "cuSOLVER"}, {"cudnn", "cuDNN"},
    {"cutensor", "cuTENSOR"}, {"cupti", "CUPTI"},       {"npp", "NPP"},
    {"nvrtc", "NVRTC"},       {"nvjpeg", "nvJPEG"},     {"nvml", "NVML"},
    {"nccl", "NCCL"}};

constexpr HostLibrary driver_library{"cu", "CUDA's driver API"};

const HostLibrary* library_by_prefix(std::string_view name) {
  const auto* found = std::ranges::find_if(
      host_libraries, [&](const HostLibrary& each) { return name.starts_with(each.prefix); });
  return found != std::end(host_libraries) ? found : nullptr;
}

}  // namespace

const HostLibrary* library_of_function(std::string_view function) {
  if (function.size() > 2 && function.starts_with("cu") && function[2] >= 'A' && function[2] <= 'Z')
    return &driver_library;
  return library_by_prefix(function);
}

const HostLibrary* library_of_header(std::string_view header) {
  // cuRAND's device API works, if it is installed.
  return header.starts_with("curand_") ? nullptr : library_by_prefix(header);
}

bool is_nvidia_library(std::string_view name) {
  return name == "cuda" || name == "cudadevrt" || name == "culibos" || name == "nvidia-ml" ||
         name.starts_with("cudart") || library_by_prefix(folded(name)) != nullptr;
}

}  // namespace dim3viz
