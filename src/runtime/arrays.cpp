#include "runtime/arrays.h"

#include <fmt/format.h>

#include "ptx/images.h"
#include "runtime/capture.h"
#include "runtime/context.h"
#include "runtime/device_properties.h"
#include "runtime/handles.h"
#include "runtime/streams.h"

namespace dim3viz::runtime {
namespace {

/// A handle is the address of its first texel.
struct Arrays {
  std::map<cudaArray_const_t, Array> plain;  ///< With the levels of the others.
  std::map<cudaMipmappedArray_const_t, Array> mipmapped;
};

/// The greatest extents of an array with these axes and flags. An axis that it must lack has 0.
Size3 largest_array(const GpuModel& gpu, const cudaExtent& extent, unsigned flags) {
  const cudaDeviceProp most = DeviceProperties(gpu).fields;
  const auto sizes = [](int x, int y, int z) { return Size3(x, y, z); };
  const bool layered = (flags & cudaArrayLayered) != 0;
  if ((flags & cudaArrayTextureGather) != 0)
    return sizes(most.maxTexture2DGather[0], most.maxTexture2DGather[1], 0);
  if ((flags & cudaArrayCubemap) != 0) {
    const auto& [side, faces] = most.maxTextureCubemapLayered;
    return sizes(side, side, layered ? faces : 6);
  }
  if (layered) {
    const auto& [width, height, layers] = most.maxTexture2DLayered;
    return sizes(width, extent.height == 0 ? 0 : height, layers);
  }
  if (extent.depth == 0)
    return sizes(most.maxTexture2D[0], extent.height == 0 ? 0 : most.maxTexture2D[1], 0);
  const bool is_deep = std::cmp_greater(extent.depth, most.maxTexture3D[2]);
  const auto& [width, height, depth] = is_deep ? most.maxTexture3DAlt : most.maxTexture3D;
  return sizes(width, height, depth);
}

void check_extent(const GpuModel& gpu, const cudaExtent& extent, unsigned flags) {
  const Size3 size(extent.width, extent.height, extent.depth),
      most = largest_array(gpu, extent, flags);
  const auto refuse = [&](std::string fix) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("an array of this kind cannot have the extent {} × {} × {}.", size.x,
                              size.y, size.z),
                  std::move(fix)};
  };
  if ((flags & cudaArrayCubemap) != 0 && (size.x != size.y || size.z % 6 != 0))
    refuse("A cube's faces are square, and its depth is 6 for each layer.");
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] <= most[axis] && (size[axis] != 0 || most[axis] == 0)) continue;
    const char* name = std::array{"width", "height", "depth"}[axis];
    refuse(most[axis] == 0 ? fmt::format("Its {} must be 0.", name)
                           : fmt::format("Its {} counts texels, and must be from 1 to {}.", name,
                                         grouped(most[axis])));
  }
}

std::uint64_t address_of_texels(const Array& array) {
  return sim::address::of_region(array.texels.region) + array.texels.offset;
}

Array allocate_array(Context& context, const cudaChannelFormatDesc* format,
                     const cudaExtent& extent, unsigned flags, unsigned levels) {
  Array array{{}, target_of(format, "desc"), extent, flags};
  sim::Image& texels = array.texels = image_of(array.format);
  if ((flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0)
    throw Lacking{"an array whose memory is mapped later"};
  check_flags(flags,
              cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                  cudaArrayTextureGather | cudaArrayColorAttachment,
              "cudaArrayDefault, or any of cudaArrayLayered, cudaArrayCubemap, "
              "cudaArraySurfaceLoadStore and cudaArrayTextureGather");
  check_capture_mode(context);
  check_extent(context.gpu, extent, flags);
  for (int axis = 0; axis < 3; ++axis)
    texels.size[axis] =
        std::max(static_cast<unsigned>(Size3(extent.width, extent.height, extent.depth)[axis]), 1U);
  texels.layered = (flags & (cudaArrayLayered | cudaArrayCubemap)) != 0;
  const unsigned longest =
      std::max({texels.size[0], texels.size[1], texels.layered ? 1 : texels.size[2]});
  texels.levels = std::clamp<unsigned>(levels, 1, std::bit_width(longest));

  Allocation& allocation = context.allocations.add(
      {.kind = recorded::Buffer::array, .bytes = texels.level(texels.levels).offset});
  context.allocations.learn_type(allocation, ptx::texel_of(texels.type, texels.channels));
  texels.region = allocation.region;
  return array;
}

cudaError_t allocate_plain_array(const char* call, cudaArray_t* made,
                                 const cudaChannelFormatDesc* format, const cudaExtent& extent,
                                 unsigned flags) {
  return answer(call, [&](Context& context) {
    cudaArray_t& handle = target_of(made, "array");
    const Array array = allocate_array(context, format, extent, flags, 1);
    handle = pointer_to<cudaArray_t>(address_of_texels(array));
    context.part<Arrays>().plain[handle] = array;
  });
}

cudaError_t free_array(const char* call, const void* handle) {
  return answer(call, [&](Context& context) {
    if (handle == nullptr) return;
    Allocation& allocation = context.allocations.to_free(handle);
    const auto is_part = [&](const auto& each) {
      return each.second.texels.region == allocation.region;
    };
    if (allocation.buffer.kind != recorded::Buffer::array) {
      throw Failure{cudaErrorInvalidResourceHandle, allocation.buffer.name + " is not an array.",
                    "Free it with cudaFree.", Code::api_error, history_of(allocation)};
    }
    check_capture_mode(context);
    wait_for_device(context);
    std::erase_if(context.part<Arrays>().plain, is_part);
    std::erase_if(context.part<Arrays>().mipmapped, is_part);
    context.allocations.remove(allocation);
  });
}

Array level_of(Array array, unsigned level) {
  if (level >= array.texels.levels) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("it asks for level {} of an array that has {}.", level,
                              counted(array.texels.levels, "level")),
                  "Levels are counted from 0, and end with the one that has a single texel."};
  }
  array.texels = array.texels.level(level);
  const auto [width, height, depth] = array.texels.size;
  array.extent = {width, array.extent.height == 0 ? 0 : height,
                  array.extent.depth == 0 ? 0 : depth};
  return array;
}

}  // namespace

const Array& array_of(Context& context, cudaArray_const_t handle) {
  return held_by(context.part<Arrays>().plain, handle, cudaErrorInvalidResourceHandle, "array",
                 "cudaMallocArray");
}

const Array& array_of(Context& context, cudaMipmappedArray_const_t handle) {
  return held_by(context.part<Arrays>().mipmapped, handle, cudaErrorInvalidResourceHandle,
                 "mipmapped array", "cudaMallocMipmappedArray");
}

sim::Image image_of(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone)
    throw Lacking{"a compressed or packed format of texels"};
  const std::array bits{format.x, format.y, format.z, format.w};
  const auto channels = static_cast<unsigned>(std::ranges::find(bits, 0) - bits.begin());
  const bool is_float = format.f == cudaChannelFormatKindFloat;
  if (format.f == cudaChannelFormatKindNone || channels == 3 ||
      (format.x != 32 && format.x != 16 && (format.x != 8 || is_float)) ||
      std::ranges::count(bits, format.x) != channels ||
      std::ranges::count(bits, 0) != 4 - channels) {
    throw Failure{cudaErrorInvalidChannelDescriptor,
                  fmt::format("a texel cannot have channels of {}, {}, {} and {} bits.", format.x,
                              format.y, format.z, format.w),
                  "Use 1, 2 or 4 equal channels: integers of 8, 16 or 32 bits, halves or floats."};
  }
  const ptx::Type::Kind kind = is_float                                  ? ptx::Type::floating
                               : format.f == cudaChannelFormatKindSigned ? ptx::Type::signed_int
                                                                         : ptx::Type::unsigned_int;
  return {.type = {kind, static_cast<std::uint8_t>(format.x / 8)}, .channels = channels};
}

}  // namespace dim3viz::runtime

using namespace dim3viz;
using namespace dim3viz::runtime;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                            std::size_t width, std::size_t height, unsigned flags) {
  return allocate_plain_array(__func__, array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return allocate_plain_array(__func__, array, format, extent, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* made,
                                     const cudaChannelFormatDesc* format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  return answer(__func__, [&](Context& context) {
    cudaMipmappedArray_t& handle = target_of(made, "mipmappedArray");
    const Array array = allocate_array(context, format, extent, flags, levels);
    handle = pointer_to<cudaMipmappedArray_t>(address_of_texels(array));
    context.part<Arrays>().mipmapped[handle] = array;
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* given, cudaMipmappedArray_const_t whole,
                                       unsigned level) {
  return answer(__func__, [&](Context& context) {
    cudaArray_t& handle = target_of(given, "levelArray");
    const Array array = level_of(array_of(context, whole), level);
    handle = pointer_to<cudaArray_t>(address_of_texels(array));
    context.part<Arrays>().plain[handle] = array;
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) { return free_array(__func__, array); }

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
  return free_array(__func__, array);
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
  return answer(__func__, [&](Context& context) {
    const Array& array = array_of(context, handle);
    if (format != nullptr) *format = array.format;
    if (extent != nullptr) *extent = array.extent;
    if (flags != nullptr) *flags = array.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return answer(__func__, [&](Context& context) {
    target_of(format, "desc") = array_of(context, array).format;
  });
}
