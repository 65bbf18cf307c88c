#include "gpu/volume_texture.h"

#include <fmt/format.h>

#include <algorithm>

#include "launch/notation.h"

namespace dim3viz {
namespace {

/// In ranges of the volume. No value is drawn as further off, so that no gradient overflows.
constexpr float furthest_fraction = 1e6;

constexpr std::size_t slope_bytes = 8, most_with_slopes = std::size_t{1} << 30U;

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

TextureObject filtered(cudaArray_t array, bool whole) {
  const cudaResourceDesc resource = describe_array(array);
  cudaTextureDesc reading{};
  std::ranges::fill(reading.addressMode, cudaAddressModeClamp);
  reading.filterMode = cudaFilterModeLinear;
  // Only what is read as a float can be filtered.
  reading.readMode = whole ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  TextureObject texture;
  check_cuda(cudaCreateTextureObject(texture.out(), &resource, &reading, nullptr),
             "cudaCreateTextureObject");
  return texture;
}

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
    : source_(std::move(voxels)),
      factor_(downsampling_to_fit(*source_, room)),
      reduced_(factor_ > 1 ? std::make_unique<Voxels>(downsampled(*source_, factor_)) : nullptr),
      bricks_(drawn().bricks, stream) {
  const Dim3 size = drawn().size;
  const bool whole = is_whole(drawn().type);
  const cudaChannelFormatDesc format{
      static_cast<int>(8 * size_of(drawn().type)), 0, 0, 0,
      whole ? cudaChannelFormatKindUnsigned : cudaChannelFormatKindFloat};
  check_cuda(cudaMalloc3DArray(array_.out(), &format, {size.x, size.y, size.z},
                               drawn().type == Texel::single ? cudaArraySurfaceLoadStore : 0),
             "cudaMalloc3DArray");
  upload(drawn(), array_.get(), stream);

  texture_ = filtered(array_.get(), whole);
  if (product(size) * (slope_bytes + size_of(drawn().type)) <= std::min(room / 2, most_with_slopes))
    add_slopes(stream);
}

void VolumeTexture::add_slopes(cudaStream_t stream) {
  const Dim3 size = drawn().size;
  const cudaChannelFormatDesc format{16, 16, 16, 16, cudaChannelFormatKindFloat};
  check_cuda(cudaMalloc3DArray(slope_array_.out(), &format, {size.x, size.y, size.z},
                               cudaArraySurfaceLoadStore),
             "cudaMalloc3DArray");
  const SurfaceObject surface = surface_of(slope_array_.get());
  check_cuda(launch_slopes(resources(std::nullopt, stream), size, surface.get(), stream),
             "launching a kernel");
  check_cuda(cudaStreamSynchronize(stream), "finding the volume's gradients");
  slopes_ = filtered(slope_array_.get(), false);
}

std::string VolumeTexture::notice() const {
  if (!reduced_) return {};
  return fmt::format(
      "The volume's {} voxels do not fit the GPU's free memory, so they are drawn as {}. "
      "--renderer cpu draws all of them.",
      shape(source_->size), shape(reduced_->size));
}

void VolumeTexture::refresh(const DeviceVoxels& from, cudaStream_t stream) {
  if (drawn().type != Texel::single)
    throw std::runtime_error("the GPU has too little free memory to draw all of the volume");
  if (surface_.get() == 0) {
    surface_ = surface_of(array_.get());
    // Finding them again for each frame would take longer than they save.
    check_cuda(cudaStreamSynchronize(stream), "drawing the volume");
    slopes_ = {};
    slope_array_ = {};
  }
  const float scale = source_->scale, offset = source_->offset;
  const auto texel_of = [&](float fraction) { return (fraction - offset) / scale; };
  check_cuda(launch_texels(from, source_->size, texel_of(-furthest_fraction),
                           texel_of(furthest_fraction), texel_of(0), surface_.get(), stream),
             "launching a kernel");
  bricks_.measure(texture_.get(), scale, offset, stream);
}

DeviceResources VolumeTexture::resources(const std::optional<Sight>& sight, cudaStream_t stream) {
  const Texel type = drawn().type;
  const float top = type == Texel::unorm8 ? 255 : 65535;  // It reads as 1.
  DeviceResources found{.voxels = texture_.get(),
                        .slopes = slopes_.get(),
                        .scale = drawn().scale * (is_whole(type) ? top : 1),
                        .offset = drawn().offset,
                        .texels_per_voxel = 1 / static_cast<float>(factor_)};
  if (sight) {
    const DeviceBricks::Map& map = bricks_.clearance(*sight, stream);
    found.clearance = {map.grid.magnified(static_cast<float>(factor_)), sight->backward,
                       static_cast<const std::uint8_t*>(map.cubes.get())};
  }
  return found;
}

}  // namespace dim3viz
