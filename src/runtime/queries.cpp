// The calls that choose a GPU or ask about it. There is one, and it has no peers.

#include <fmt/format.h>

#include <utility>

#include "launch/named_gpus.h"
#include "runtime/context.h"
#include "runtime/device_properties.h"
#include "runtime/handles.h"
#include "runtime/stream_table.h"

namespace dim3viz::runtime {
namespace {

/// For a call that needs no context, and so works after a kernel's fault.
cudaError_t answer_about(const char* call, int device,
                         const std::function<void(const DeviceProperties&)>& body) {
  const auto ask = [&](Context& context) {
    check_device_number(device);
    auto& properties = context.part<std::optional<DeviceProperties>>();
    if (!properties) properties.emplace(context.gpu);
    body(*properties);
  };
  return answer(call, ask, AfterFault::works);
}

cudaError_t give_number(const char* call, int* result, std::string_view name, int value) {
  return answer_about(call, 0, [&](const auto&) { target_of(result, name) = value; });
}

cudaError_t refuse_peer(const char* call, int device, int peer, cudaError_t error) {
  return answer_about(call, device, [&](const auto&) {
    check_device_number(peer);
    throw Failure{error, "a GPU is not its own peer.", "Give it the number of another GPU."};
  });
}

std::string bus_id_of(const cudaDeviceProp& gpu) {
  return fmt::format("{:04x}:{:02x}:{:02x}.0", gpu.pciDomainID, gpu.pciBusID, gpu.pciDeviceID);
}

}  // namespace

extern "C" {

cudaError_t cudaRuntimeGetVersion(int* version) {
  return give_number(__func__, version, "runtimeVersion", CUDART_VERSION);
}

cudaError_t cudaDriverGetVersion(int* version) {
  return give_number(__func__, version, "driverVersion", CUDART_VERSION);
}

cudaError_t cudaGetDeviceCount(int* count) { return give_number(__func__, count, "count", 1); }

cudaError_t cudaGetDevice(int* device) { return give_number(__func__, device, "device", 0); }

cudaError_t cudaSetDevice(int device) {
  return answer_about(__func__, device, [](const auto&) {});
}

cudaError_t cudaSetValidDevices(int* devices, int count) {
  return answer_about(__func__, 0, [&](const auto&) {
    for (int i = 0; i < count; ++i) check_device_number((&target_of(devices, "device_arr"))[i]);
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return answer_about(__func__, 0, [&](const auto&) {
    target_of(wanted, "prop");
    target_of(device, "device") = 0;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return answer_about(__func__, device, [&](const DeviceProperties& gpu) {
    target_of(properties, "prop") = gpu.fields;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return answer_about(__func__, device, [&](const DeviceProperties& gpu) {
    if (attribute < cudaDevAttrMaxThreadsPerBlock || attribute >= cudaDevAttrMax) {
      throw Failure{cudaErrorInvalidValue, "there is no such attribute.",
                    "Give it one whose name starts with cudaDevAttr."};
    }
    target_of(value, "value") =
        gpu.attributes.contains(attribute) ? gpu.attributes.at(attribute) : 0;
  });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(std::size_t* width,
                                                 const cudaChannelFormatDesc* format, int device) {
  return answer_about(__func__, device, [&](const DeviceProperties& gpu) {
    target_of(format, "fmtDesc");
    target_of(width, "maxWidthInElements") =
        static_cast<std::size_t>(gpu.attributes.at(cudaDevAttrMaxTexture1DLinearWidth));
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int device) {
  return answer_about(__func__, device, [&](const DeviceProperties& gpu) {
    const std::string id = bus_id_of(gpu.fields);
    if (std::cmp_less_equal(room, id.size()))
      throw Failure{cudaErrorInvalidValue, "its text is too short.", "Give it 13 characters."};
    std::copy_n(id.c_str(), id.size() + 1, &target_of(text, "pciBusId"));
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return answer_about(__func__, 0, [&](const DeviceProperties& gpu) {
    if (bus_id_of(gpu.fields) != &target_of(text, "pciBusId")) {
      throw Failure{cudaErrorInvalidDevice, "no GPU is at that place.",
                    "Give it what cudaDeviceGetPCIBusId gives."};
    }
    target_of(device, "device") = 0;
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return answer(__func__, [&](Context& /*context*/) {
    if (least != nullptr) *least = least_priority;
    if (greatest != nullptr) *greatest = greatest_priority;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return answer(__func__, [&](Context& context) {
    const std::uint64_t all = memory_of(context.gpu);
    if (free != nullptr) *free = all - std::min(all, context.allocations.bytes_in_use());
    if (total != nullptr) *total = all;
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return answer_about(__func__, device, [&](const auto&) {
    check_device_number(peer);
    target_of(can, "canAccessPeer") = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return refuse_peer(__func__, 0, peer, cudaErrorPeerAccessUnsupported);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return refuse_peer(__func__, 0, peer, cudaErrorPeerAccessNotEnabled);
}

cudaError_t cudaDeviceGetP2PAttribute(int* /*value*/, cudaDeviceP2PAttr /*attribute*/, int from,
                                      int to) {
  return refuse_peer(__func__, from, to, cudaErrorInvalidDevice);
}

}  // extern "C"
}  // namespace dim3viz::runtime
