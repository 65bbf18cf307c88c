#include "on_gpu/gpu_image.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gpu/devices.h"
#include "gpu/owners.h"

namespace dim3viz {
namespace {

using Json = nlohmann::json;
using Use = ptx::Input::Image;

cudaChannelFormatDesc format_of(const Json& description) {
  const auto bits = [&](int channel) {
    return channel < description.at("channels") ? description.at("bits").get<int>() : 0;
  };
  return {bits(0), bits(1), bits(2), bits(3), description.at("format")};
}

cudaTextureDesc sampling_of(const Json& description) {
  cudaTextureDesc sampling{};
  std::ranges::fill(sampling.addressMode, description.at("edge").get<cudaTextureAddressMode>());
  sampling.filterMode =
      description.at("linear").get<bool>() ? cudaFilterModeLinear : cudaFilterModePoint;
  sampling.readMode =
      description.at("scaled").get<bool>() ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  sampling.normalizedCoords = description.at("normalised").get<bool>() ? 1 : 0;
  return sampling;
}

}  // namespace

Json describe_image(const sim::Image& image, Use use) {
  const bool is_signed = image.type.kind == ptx::Type::signed_int;
  return {{"kind", use.kind},
          {"dimensions", use.dimensions},
          {"size", image.size},
          {"channels", image.channels},
          {"bits", 8 * image.type.size},
          {"format", image.type.is_float() ? cudaChannelFormatKindFloat
                     : is_signed           ? cudaChannelFormatKindSigned
                                           : cudaChannelFormatKindUnsigned},
          {"edge", image.edges[0]},
          {"linear", image.linear},
          {"normalised", image.normalised},
          {"scaled", image.scaled}};
}

GpuImage::GpuImage(const Json& description) {
  const Use::Kind kind = description.at("kind");
  const Json& size = description.at("size");
  const cudaChannelFormatDesc format = format_of(description);
  extent_ = {size.at(0), size.at(1), size.at(2)};
  if (kind == Use::table) {
    auto& linear = resource_.res.linear;
    resource_.resType = cudaResourceTypeLinear;
    linear.desc = format;
    linear.sizeInBytes = extent_.width * (format.x + format.y + format.z + format.w) / 8;
    check_cuda(cudaMalloc(&linear.devPtr, linear.sizeInBytes), "cudaMalloc");
  } else {
    const int dimensions = description.at("dimensions");
    const cudaExtent shape{extent_.width, dimensions > 1 ? extent_.height : 0,
                           dimensions > 2 ? extent_.depth : 0};
    resource_.resType = cudaResourceTypeArray;
    check_cuda(cudaMalloc3DArray(&resource_.res.array.array, &format, shape,
                                 kind == Use::surface ? cudaArraySurfaceLoadStore : 0),
               "cudaMalloc3DArray");
  }
  const cudaTextureDesc sampling = sampling_of(description);
  check_cuda(kind == Use::surface
                 ? cudaCreateSurfaceObject(&handle_, &resource_)
                 : cudaCreateTextureObject(&handle_, &resource_, &sampling, nullptr),
             "Making a texture or surface object");
}

void GpuImage::copy(std::string& bytes, cudaMemcpyKind direction) const {
  const bool uploads = direction == cudaMemcpyHostToDevice;
  if (resource_.resType == cudaResourceTypeLinear) {
    void *device = resource_.res.linear.devPtr, *host = bytes.data();
    return check_cuda(
        cudaMemcpy(uploads ? device : host, uploads ? host : device, bytes.size(), direction),
        "cudaMemcpy");
  }
  cudaMemcpy3DParms transfer{.extent = extent_, .kind = direction};
  (uploads ? transfer.dstArray : transfer.srcArray) = resource_.res.array.array;
  (uploads ? transfer.srcPtr : transfer.dstPtr) = cudaPitchedPtr{
      bytes.data(), bytes.size() / extent_.height / extent_.depth, extent_.width, extent_.height};
  check_cuda(cudaMemcpy3D(&transfer), "cudaMemcpy3D");
}

}  // namespace dim3viz
