#pragma once

#include <cuda_runtime_api.h>

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "ptx/kernel.h"
#include "sim/image.h"

namespace dim3viz {

/// For the job of a GPU run.
nlohmann::json describe_image(const sim::Image& image, ptx::Input::Image use);

/// A texture or surface object in the child process, which never frees it.
class GpuImage {
 public:
  explicit GpuImage(const nlohmann::json& description);

  std::uint64_t handle() const { return handle_; }
  void copy(std::string& bytes, cudaMemcpyKind direction) const;

 private:
  cudaResourceDesc resource_{};
  cudaExtent extent_{};
  unsigned long long handle_ = 0;
};

}  // namespace dim3viz
