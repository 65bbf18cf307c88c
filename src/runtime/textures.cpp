// Texture and surface objects.

#include <fmt/format.h>

#include "runtime/arrays.h"
#include "runtime/context.h"
#include "runtime/device_properties.h"
#include "runtime/handles.h"
#include "runtime/repeats.h"

namespace dim3viz::runtime {
namespace {

/// As the program has described them, by handle.
struct ImageObjects {
  struct Object {
    cudaResourceDesc resource;
    cudaTextureDesc sampling;
  };

  std::map<unsigned long long, Object> textures, surfaces;
};

void require_multiple(std::uint64_t value, std::uint64_t unit, std::string_view what,
                      const char* fix) {
  if (value % unit == 0) return;
  throw Failure{cudaErrorInvalidValue, fmt::format("{} is not a multiple of {} bytes.", what, unit),
                fix};
}

/// A GPU makes some objects that no kernel can use. They get a finding, and no image.
std::nullopt_t report_useless(Context& context, Code code, std::string_view what, const char* fix) {
  const recorded::Place& place = context.site.place;
  context.log.report_late(
      {Severity::error, code, fmt::format("{} makes a texture {}", context.site.call, what), fix,
       place.file, place.line},
      std::nullopt);
  return std::nullopt;
}

std::optional<sim::Image> texels_in_memory(Context& context, const cudaResourceDesc& resource) {
  const bool has_rows = resource.resType == cudaResourceTypePitch2D;
  const auto& [start, format, width, height, pitch] = resource.res.pitch2D;
  sim::Image image = image_of(has_rows ? format : resource.res.linear.desc);
  const void* first = has_rows ? start : resource.res.linear.devPtr;
  const DeviceProperties limits(context.gpu);
  target_of(static_cast<const std::byte*>(first), "devPtr");
  require_multiple(
      address_of(first), limits.fields.textureAlignment, "the address of its texels",
      "Start it at the start of an allocation, and add the offset to the coordinates.");
  const Size3 size = has_rows ? Size3(width, height, 1)
                              : Size3(resource.res.linear.sizeInBytes / image.texel_bytes(), 1, 1);
  const auto& [most_width, most_height, most_pitch] = limits.fields.maxTexture2DLinear;
  const int most_x =
      has_rows ? most_width : limits.attributes.at(cudaDevAttrMaxTexture1DLinearWidth);
  if (std::cmp_greater(size.x, most_x) || std::cmp_greater(size.y, most_height) ||
      (has_rows && std::cmp_greater(pitch, most_pitch))) {
    throw Failure{
        cudaErrorInvalidValue,
        fmt::format("a texture in linear memory cannot have {} × {} texels.", size.x, size.y),
        "Split it into smaller ones."};
  }
  if (has_rows) {
    require_multiple(pitch, limits.fields.texturePitchAlignment, "its pitch",
                     "Allocate its memory with cudaMallocPitch.");
    image.padding = pitch - width * image.texel_bytes();
  }
  const Allocation* allocation = context.allocations.find(address_of(first));
  if (allocation == nullptr)
    return report_useless(context, Code::host_pointer, "of host memory, which kernels cannot read.",
                          "Copy the texels to memory from cudaMalloc, and give it that.");
  if (has_rows && product(size) == 0)
    return report_useless(context, Code::api_error, "with no texels.",
                          "Set its width and its height.");
  image.size = {static_cast<unsigned>(size.x), static_cast<unsigned>(size.y), 1};
  image.region = allocation->region;
  image.offset = address_of(first) - allocation->address;
  return image;
}

std::optional<sim::Image> texels_of(Context& context, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray)
    return array_of(context, resource.res.array.array).texels;
  if (resource.resType == cudaResourceTypeMipmappedArray)
    return array_of(context, resource.res.mipmap.mipmap).texels;
  if (resource.resType == cudaResourceTypeLinear || resource.resType == cudaResourceTypePitch2D)
    return texels_in_memory(context, resource);
  throw Failure{cudaErrorInvalidValue, "the type of its resource is none of cudaResourceType's.",
                "Set the description to zero first, and then set resType."};
}

void set_sampling(sim::Image& image, const cudaTextureDesc& sampling) {
  for (std::size_t axis = 0; axis < image.edges.size(); ++axis)
    image.edges[axis] = static_cast<sim::Image::Edge>(sampling.addressMode[axis] & 3);
  image.border_colour = std::bit_cast<decltype(image.border_colour)>(sampling.borderColor);
  image.linear = sampling.filterMode == cudaFilterModeLinear;
  image.normalised = sampling.normalizedCoords != 0;
  image.scaled = sampling.readMode == cudaReadModeNormalizedFloat;
  image.blends_levels = sampling.mipmapFilterMode == cudaFilterModeLinear;
  image.level_bias = sampling.mipmapLevelBias;
  image.least_level = sampling.minMipmapLevelClamp;
  image.greatest_level = sampling.maxMipmapLevelClamp;
  if (image.scaled && (image.type.is_float() || image.type.size == 4)) {
    throw Failure{cudaErrorInvalidNormSetting,
                  "only integers of 8 or 16 bits can be read as normalised floats.",
                  "Use cudaReadModeElementType."};
  }
  if (image.linear && !image.scaled && !image.type.is_float()) {
    throw Failure{
        cudaErrorInvalidFilterSetting,
        "a linear filter needs floats, but the texels are read as integers.",
        "Use cudaFilterModePoint, or cudaReadModeNormalizedFloat for integers of 8 or 16 bits."};
  }
  if (sampling.sRGB != 0) throw Lacking{"a texture with sRGB colours"};
  if (sampling.seamlessCubemap != 0 && image.linear) throw Lacking{"a seamless cube texture"};
}

unsigned long long add_image(Context& context, const std::optional<sim::Image>& image) {
  const std::uint64_t handle = fresh_handle_number();
  if (image) context.device.memory.images[handle] = *image;
  return handle;
}

cudaError_t destroy_image(const char* call, unsigned long long handle) {
  return answer(call, [&](Context& context) {
    context.part<ImageObjects>().textures.erase(handle);
    context.part<ImageObjects>().surfaces.erase(handle);
    context.device.memory.images.erase(handle);
    context.part<Repeats>() = {};  // A launch that used it would now go wrong.
  });
}

const ImageObjects::Object& texture_of(Context& context, cudaTextureObject_t handle) {
  return held_by(context.part<ImageObjects>().textures, handle, cudaErrorInvalidValue,
                 "texture object", "cudaCreateTextureObject");
}

}  // namespace
}  // namespace dim3viz::runtime

using namespace dim3viz;
using namespace dim3viz::runtime;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* made, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  return answer(__func__, [&](Context& context) {
    cudaTextureObject_t& handle = target_of(made, "pTexObject");
    const ImageObjects::Object object{target_of(resource, "pResDesc"),
                                      target_of(sampling, "pTexDesc")};
    if (view != nullptr) throw Lacking{"a view of a texture's resource"};
    std::optional<sim::Image> image = texels_of(context, object.resource);
    if (image) set_sampling(*image, object.sampling);
    if (image && object.resource.resType == cudaResourceTypeMipmappedArray)
      image->normalised = true;
    handle = add_image(context, image);
    context.part<ImageObjects>().textures[handle] = object;
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* made, const cudaResourceDesc* resource) {
  return answer(__func__, [&](Context& context) {
    cudaSurfaceObject_t& handle = target_of(made, "pSurfObject");
    if (target_of(resource, "pResDesc").resType != cudaResourceTypeArray) {
      throw Failure{cudaErrorInvalidValue, "a surface's resource must be an array.",
                    "Allocate it with cudaMallocArray, and set resType to cudaResourceTypeArray."};
    }
    handle = add_image(context, texels_of(context, *resource));
    context.part<ImageObjects>().surfaces[handle] = {*resource};
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return destroy_image(__func__, texture);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return destroy_image(__func__, surface);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t texture) {
  return answer(__func__, [&](Context& context) {
    target_of(resource, "pResDesc") = texture_of(context, texture).resource;
  });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling,
                                            cudaTextureObject_t texture) {
  return answer(__func__, [&](Context& context) {
    target_of(sampling, "pTexDesc") = texture_of(context, texture).sampling;
  });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t surface) {
  return answer(__func__, [&](Context& context) {
    target_of(resource, "pResDesc") =
        held_by(context.part<ImageObjects>().surfaces, surface, cudaErrorInvalidValue,
                "surface object", "cudaCreateSurfaceObject")
            .resource;
  });
}
