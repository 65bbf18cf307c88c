#include "gpu/volume_texture.h"

#include <algorithm>

namespace dim3viz {
namespace {

constexpr std::size_t voxel_bytes = sizeof(std::uint16_t);

struct Pitched {
  DeviceMemory owner;
  cudaPitchedPtr pointer{};
};

/// `cudaMalloc3D` counts its width in bytes, whereas a copy to or from an array counts elements.
Pitched allocate_pitched(Dim3 size) {
  Pitched memory;
  check_cuda(cudaMalloc3D(&memory.pointer, {size.x * voxel_bytes, size.y, size.z}), "cudaMalloc3D");
  *memory.owner.out() = memory.pointer.ptr;
  return memory;
}

/// Host to pitched device memory to the array, a slab at a time so that the GPU never holds two
/// whole copies.
void upload(const Voxels& voxels, cudaArray_t array, cudaStream_t stream) {
  constexpr std::size_t slab_bytes = std::size_t{64} << 20U;
  const Dim3 size = voxels.size;
  const std::size_t row = size.x * voxel_bytes;
  const auto depth = static_cast<unsigned>(
      std::clamp<std::size_t>(slab_bytes / (round_up<std::size_t>(row, 512) * size.y), 1, size.z));
  const Pitched slab = allocate_pitched({size.x, size.y, depth});

  for (unsigned z = 0; z < size.z; z += depth) {
    const unsigned slices = std::min(depth, size.z - z);
    cudaMemcpy3DParms to_device{};
    // The description has one pointer type for both directions. This side is only read.
    to_device.srcPtr = {const_cast<std::uint16_t*>(voxels.values.data()), row, size.x, size.y};
    to_device.srcPos = {0, 0, z};
    to_device.dstPtr = slab.pointer;
    to_device.extent = {row, size.y, slices};
    to_device.kind = cudaMemcpyHostToDevice;
    check_cuda(cudaMemcpy3DAsync(&to_device, stream), "cudaMemcpy3DAsync");

    cudaMemcpy3DParms to_array{};
    to_array.srcPtr = slab.pointer;
    to_array.dstArray = array;
    to_array.dstPos = {0, 0, z};
    to_array.extent = {size.x, size.y, slices};
    to_array.kind = cudaMemcpyDeviceToDevice;
    check_cuda(cudaMemcpy3DAsync(&to_array, stream), "cudaMemcpy3DAsync");
  }
  check_cuda(cudaStreamSynchronize(stream), "copying the volume");
}

}  // namespace

VolumeTexture::VolumeTexture(std::shared_ptr<const Voxels> voxels, cudaStream_t stream)
    : source_(std::move(voxels)) {
  const Dim3 size = source_->size;
  const cudaChannelFormatDesc format{16, 0, 0, 0, cudaChannelFormatKindUnsigned};
  check_cuda(cudaMalloc3DArray(array_.out(), &format, {size.x, size.y, size.z}),
             "cudaMalloc3DArray");

  const std::size_t peak_bytes = source_->peaks.size() * voxel_bytes;
  peaks_ = allocate(peak_bytes);
  check_cuda(cudaMemcpyAsync(peaks_.get(), source_->peaks.data(), peak_bytes,
                             cudaMemcpyHostToDevice, stream),
             "cudaMemcpyAsync");
  upload(*source_, array_.get(), stream);

  const cudaResourceDesc resource = describe_array(array_.get());
  cudaTextureDesc reading{};
  std::ranges::fill(reading.addressMode, cudaAddressModeClamp);
  reading.filterMode = cudaFilterModeLinear;
  reading.readMode = cudaReadModeNormalizedFloat;
  check_cuda(cudaCreateTextureObject(texture_.out(), &resource, &reading, nullptr),
             "cudaCreateTextureObject");
}

}  // namespace dim3viz
