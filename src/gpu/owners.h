#pragma once

// Move-only owners of CUDA's handles. Making one throws DeviceFailure. Releasing one never does:
// after a fault every call fails, and there is nothing left to release.

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string_view>
#include <utility>

namespace dim3viz {

/// Throws DeviceFailure, naming `call`, unless `status` is success.
void check_cuda(cudaError_t status, std::string_view call);

template <class Handle, auto release>
class Owner {
 public:
  Owner() = default;
  Owner(Owner&& other) noexcept : handle_(std::exchange(other.handle_, Handle{})) {}
  Owner& operator=(Owner&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owner() {
    if (handle_ != Handle{}) release(handle_);
  }

  Handle get() const { return handle_; }

  /// For the call that creates the handle, on an empty owner.
  Handle* out() { return &handle_; }

 private:
  Handle handle_{};
};

using DeviceMemory = Owner<void*, cudaFree>;
using PinnedMemory = Owner<void*, cudaFreeHost>;
using Array = Owner<cudaArray_t, cudaFreeArray>;
using Event = Owner<cudaEvent_t, cudaEventDestroy>;
using Stream = Owner<cudaStream_t, cudaStreamDestroy>;
using SurfaceObject = Owner<cudaSurfaceObject_t, cudaDestroySurfaceObject>;
using TextureObject = Owner<cudaTextureObject_t, cudaDestroyTextureObject>;
using Registration = Owner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>;

DeviceMemory allocate(std::size_t bytes);
cudaResourceDesc describe_array(cudaArray_t array);
SurfaceObject surface_of(cudaArray_t array);

}  // namespace dim3viz
