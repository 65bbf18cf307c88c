#include "gpu/volume_texture.h"

#include <fmt/format.h>

#include <algorithm>

#include "launch/notation.h"

namespace dim3viz {
namespace {

struct Pitched {
  DeviceMemory owner;
  cudaPitchedPtr pointer{};
};

/// `cudaMalloc3D` counts its width in bytes, whereas a copy to or from an array counts elements.
Pitched allocate_pitched(Dim3 size, std::size_t voxel_bytes) {
  Pitched memory;
  check_cuda(cudaMalloc3D(&memory.pointer, {size.x * voxel_bytes, size.y, size.z}), "cudaMalloc3D");
  *memory.owner.out() = memory.pointer.ptr;
  return memory;
}

/// Host to pitched device memory to the array, a slab at a time so that the GPU never holds two
/// whole copies.
void upload(const Texels& voxels, cudaArray_t array, cudaStream_t stream) {
  constexpr std::size_t slab_bytes = std::size_t{64} << 20U;
  const Dim3 size = voxels.size;
  const std::size_t row = size.x * size_of(voxels.type);
  const auto depth = static_cast<unsigned>(
      std::clamp<std::size_t>(slab_bytes / (round_up<std::size_t>(row, 512) * size.y), 1, size.z));
  const Pitched slab = allocate_pitched({size.x, size.y, depth}, size_of(voxels.type));

  for (unsigned z = 0; z < size.z; z += depth) {
    const unsigned slices = std::min(depth, size.z - z);
    cudaMemcpy3DParms to_device{};
    // The description has one pointer type for both directions. This side is only read.
    to_device.srcPtr = {const_cast<std::byte*>(voxels.bytes.data()), row, size.x, size.y};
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

bool is_whole(Texel type) { return type == Texel::unorm8 || type == Texel::unorm16; }

}  // namespace

unsigned downsampling_to_fit(const Texels& texels, std::size_t room) {
  if (product(texels.size) * size_of(texels.type) <= room) return 1;
  const auto voxels = [&](unsigned factor) {
    return product((texels.size + factor - 1U) / factor);
  };
  unsigned factor = 2;
  while (voxels(factor) > 1 && voxels(factor) * size_of(Texel::unorm16) > room) ++factor;
  return factor;
}

VolumeTexture::VolumeTexture(std::shared_ptr<const Voxels> voxels, std::size_t room,
                             cudaStream_t stream)
    : source_(std::move(voxels)), factor_(downsampling_to_fit(*source_, room)) {
  if (factor_ > 1) reduced_ = std::make_unique<Voxels>(downsampled(*source_, factor_));
  const Dim3 size = drawn().size;
  const bool whole = is_whole(drawn().type);
  const cudaChannelFormatDesc format{
      static_cast<int>(8 * size_of(drawn().type)), 0, 0, 0,
      whole ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindFloat};
  check_cuda(cudaMalloc3DArray(array_.out(), &format, {size.x, size.y, size.z}),
             "cudaMalloc3DArray");
  upload(drawn(), array_.get(), stream);

  const cudaResourceDesc resource = describe_array(array_.get());
  cudaTextureDesc reading{};
  std::ranges::fill(reading.addressMode, cudaAddressModeClamp);
  reading.filterMode = cudaFilterModeLinear;
  // Only what is read as a float can be filtered.
  reading.readMode = whole ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  check_cuda(cudaCreateTextureObject(texture_.out(), &resource, &reading, nullptr),
             "cudaCreateTextureObject");
}

std::string VolumeTexture::notice() const {
  if (!reduced_) return {};
  return fmt::format(
      "The volume's {} voxels do not fit the GPU's free memory, so they are drawn as {}. "
      "--renderer cpu draws all of them.",
      shape(source_->size), shape(reduced_->size));
}

const VolumeTexture::DeviceClearance& VolumeTexture::clearance(const Sight& sight,
                                                               cudaStream_t stream) {
  constexpr std::size_t kept = 6;
  if (const auto found = std::ranges::find(recent_, sight, &DeviceClearance::sight);
      found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
    return recent_.front();
  }
  const auto made = drawn().bricks.clearance(sight);
  DeviceMemory memory;
  if (recent_.size() == kept) {
    // The copy is queued behind any kernel that still reads the oldest.
    memory = std::move(recent_.back().cubes);
    recent_.pop_back();
  } else {
    memory = allocate(made->cubes.size());
  }
  check_cuda(cudaMemcpyAsync(memory.get(), made->cubes.data(), made->cubes.size(),
                             cudaMemcpyHostToDevice, stream),
             "cudaMemcpyAsync");
  recent_.push_front({sight, made->grid.magnified(static_cast<float>(factor_)), std::move(memory)});
  return recent_.front();
}

DeviceResources VolumeTexture::resources(const std::optional<Sight>& sight, cudaStream_t stream) {
  const Texel type = drawn().type;
  const float top = type == Texel::unorm8 ? 255 : 65535;  // It reads as 1.
  DeviceResources found{.voxels = texture_.get(),
                        .scale = drawn().scale * (is_whole(type) ? top : 1),
                        .offset = drawn().offset,
                        .texels_per_voxel = 1 / static_cast<float>(factor_)};
  if (sight) {
    const DeviceClearance& map = clearance(*sight, stream);
    found.clearance = {map.grid, sight->backward,
                       static_cast<const std::uint8_t*>(map.cubes.get())};
  }
  return found;
}

}  // namespace dim3viz
