// The calls that allocate, free and describe memory.

#include <fmt/format.h>

#include "launch/pitch.h"
#include "runtime/capture.h"
#include "runtime/context.h"
#include "runtime/handles.h"
#include "runtime/host_heap.h"
#include "runtime/pools.h"
#include "runtime/streams.h"

using namespace dim3viz;
using namespace dim3viz::runtime;

namespace {

cudaError_t allocate_linear(const char* call, void** pointer, recorded::Buffer::Kind kind,
                            std::size_t bytes, unsigned flags = 0, unsigned known_flags = 0) {
  return answer(call, [&](Context& context) {
    void*& result = target_of(pointer, "for the address");
    check_capture_mode(context);
    if ((flags & ~known_flags) != 0 ||
        (kind == recorded::Buffer::managed && !std::has_single_bit(flags))) {
      throw Failure{cudaErrorInvalidValue, fmt::format("its flags are {}.", flags),
                    "Give only the flags that this call has."};
    }
    result = nullptr;
    if (bytes == 0) return;
    Allocation& allocation = context.allocations.add({.kind = kind, .bytes = bytes});
    allocation.flags = flags;
    result = pointer_to(allocation.address);
  });
}

cudaPitchedPtr allocate_pitched(Context& context, cudaExtent extent) {
  check_capture_mode(context);
  const Count rows = Count{extent.height} * extent.depth;
  if (extent.width == 0 || rows == 0) return {nullptr, 0, extent.width, extent.height};
  const std::uint64_t pitch = modelled_pitch(std::min(extent.width, most_pitched_elements));
  const Count bytes = std::min<Count>(rows, most_pitched_elements) * pitch;
  recorded::Buffer buffer{.bytes = static_cast<std::uint64_t>(std::min<Count>(bytes, INT64_MAX))};
  if (pitch != extent.width) {
    buffer.pitch = pitch;
    buffer.row_bytes = extent.width;
  }
  return {pointer_to(context.allocations.add(buffer).address), pitch, extent.width, extent.height};
}

cudaError_t free_linear(const char* call, void* pointer, bool is_pinned) {
  return answer(call, [&](Context& context) {
    check_capture_mode(context);
    if (pointer == nullptr) return;
    const Allocation& allocation = context.allocations.to_free(pointer);
    const recorded::Buffer& buffer = allocation.buffer;
    if ((buffer.kind == recorded::Buffer::pinned) != is_pinned || allocation.registered) {
      throw Failure{cudaErrorInvalidValue,
                    fmt::format("{} comes from {}.", buffer.name, allocation.made.call),
                    allocation.registered ? "Release it with cudaHostUnregister."
                    : is_pinned           ? "Free it with cudaFree."
                                          : "Free it with cudaFreeHost.",
                    Code::api_error, history_of(allocation)};
    }
    if (free_if_pooled(context, allocation)) return;
    wait_for_device(context);
    context.allocations.remove(context.allocations.to_free(pointer));
  });
}

Allocation* allocation_holding(Context& context, const void* pointer) {
  Allocation* allocation = context.allocations.find(address_of(pointer));
  const bool holds = allocation != nullptr && !allocation->freed &&
                     address_of(pointer) - allocation->address < allocation->buffer.bytes;
  return holds ? allocation : nullptr;
}

const Allocation& pinned_at(Context& context, const void* pointer) {
  const Allocation* allocation = allocation_holding(context, pointer);
  if (allocation != nullptr && allocation->host_can_use()) return *allocation;
  throw Failure{cudaErrorInvalidValue, "that memory is not pinned.",
                "Allocate it with cudaHostAlloc, or pin it with cudaHostRegister."};
}

/// Where managed memory lies makes no difference here, so hints about that are only checked.
void check_hint(Context& context, const void* pointer, std::size_t bytes,
                cudaMemLocation location) {
  const Allocation* allocation = allocation_holding(context, pointer);
  if (allocation == nullptr || allocation->buffer.kind != recorded::Buffer::managed) {
    throw Failure{cudaErrorInvalidValue, "that memory is not managed.",
                  "Allocate it with cudaMallocManaged."};
  }
  const recorded::Buffer& buffer = allocation->buffer;
  if (bytes == 0)
    throw Failure{cudaErrorInvalidValue, "it names no bytes.", "Give the size that was allocated."};
  if (bytes > buffer.bytes - (address_of(pointer) - allocation->address)) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("it names {}, but {} has {}.", counted(bytes, "byte"), buffer.name,
                              grouped(buffer.bytes)),
                  "Give the size that was allocated.", Code::out_of_bounds,
                  history_of(*allocation)};
  }
  if (location.type == cudaMemLocationTypeDevice) check_device_number(location.id);
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return allocate_linear(__func__, pointer, recorded::Buffer::device, bytes);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return allocate_linear(__func__, pointer, recorded::Buffer::managed, bytes, flags,
                         cudaMemAttachGlobal | cudaMemAttachHost);
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return allocate_linear(__func__, pointer, recorded::Buffer::pinned, bytes);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  return allocate_linear(__func__, pointer, recorded::Buffer::pinned, bytes, flags,
                         cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  return answer(__func__, [&](Context& context) {
    void*& start = target_of(pointer, "for the address");
    std::size_t& row = target_of(pitch, "for the pitch");
    const cudaPitchedPtr made = allocate_pitched(context, {width, height, 1});
    start = made.ptr;
    row = made.pitch;
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return answer(__func__, [&](Context& context) {
    cudaPitchedPtr& result = target_of(pointer, "for the address");
    result = allocate_pitched(context, extent);
  });
}

cudaError_t cudaFree(void* pointer) { return free_linear(__func__, pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return free_linear(__func__, pointer, true); }

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags) {
  return answer(__func__, [&](Context& context) {
    check_capture_mode(context);
    const std::uint64_t start = address_of(pointer);
    for (const Allocation* other : context.allocations.in_use()) {
      if (start >= other->address + other->buffer.bytes || other->address >= start + bytes)
        continue;
      throw Failure{
          other->registered ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue,
          fmt::format("CUDA already knows that memory as {}.", other->buffer.name),
          "Register only the host's ordinary memory, and only once.", Code::api_error,
          history_of(*other)};
    }
    if (bytes == 0 || !host_has(start, bytes)) {
      throw Failure{cudaErrorInvalidValue, "the host has no such memory.",
                    "Give it memory from malloc or new, and that memory's size in bytes."};
    }
    context.allocations.add_registered({static_cast<std::byte*>(pointer), bytes}).flags = flags;
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return answer(__func__, [&](Context& context) {
    const Allocation* allocation = allocation_holding(context, pointer);
    if (allocation == nullptr || !allocation->registered) {
      throw Failure{
          allocation == nullptr ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue,
          "that memory is not registered.", "Give it the pointer that cudaHostRegister was given."};
    }
    wait_for_device(context);
    context.allocations.remove(context.allocations.to_free(pointer));
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return answer(__func__, [&](Context& context) {
    check_flags(flags, 0, "0");
    pinned_at(context, host);
    target_of(device, "for the address") = host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host) {
  return answer(__func__, [&](Context& context) {
    target_of(flags, "for the flags") = pinned_at(context, host).flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const auto describe = [&](Context& context) {
    cudaPointerAttributes& result = target_of(attributes, "for the attributes");
    void* same = const_cast<void*>(pointer);
    const Allocation* allocation = allocation_holding(context, pointer);
    if (allocation == nullptr) {
      result = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    } else if (!allocation->host_can_use()) {
      result = {cudaMemoryTypeDevice, 0, same, nullptr};
    } else {
      const bool is_pinned = allocation->buffer.kind == recorded::Buffer::pinned;
      result = {is_pinned ? cudaMemoryTypeHost : cudaMemoryTypeManaged, 0, same, same};
    }
  };
  return answer(__func__, describe, AfterFault::works);
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, cudaMemLocation location,
                                 unsigned /*flags*/, cudaStream_t /*stream*/) {
  return answer(__func__, [&](Context& context) { check_hint(context, pointer, bytes, location); });
}

cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  const bool has_location =
      advice != cudaMemAdviseSetReadMostly && advice != cudaMemAdviseUnsetReadMostly;
  return answer(__func__, [&](Context& context) {
    check_hint(context, pointer, bytes, has_location ? location : cudaMemLocation{});
  });
}
