#include "runtime/device_limits.h"

#include <fmt/format.h>

#include "runtime/context.h"
#include "runtime/device_properties.h"
#include "runtime/handles.h"

namespace dim3viz::runtime {
namespace {

struct LimitRange {
  std::size_t usual = 0, most = SIZE_MAX;
};

LimitRange range_of_limit(Context& context, cudaLimit limit) {
  const cudaDeviceProp gpu = DeviceProperties(context.gpu).fields;
  const auto size = [](int value) { return static_cast<std::size_t>(value); };
  switch (limit) {
    case cudaLimitStackSize:
      return {1024, 512U << 10U};
    case cudaLimitPrintfFifoSize:
      return {size(gpu.multiProcessorCount) << 16U};
    case cudaLimitMallocHeapSize:
      return {context.device.memory.heap_size()};
    case cudaLimitDevRuntimeSyncDepth:
      if (context.gpu.arch.capability < 90) return {2, 24};
      throw Failure{cudaErrorUnsupportedLimit,
                    "kernels cannot wait for their children on this GPU, so it has no such limit.",
                    "Remove the call."};
    case cudaLimitDevRuntimePendingLaunchCount:
      return {2048};
    case cudaLimitMaxL2FetchGranularity:
      return {64, 128};
    case cudaLimitPersistingL2CacheSize:
      return {size(gpu.persistingL2CacheMaxSize) / 10 * 3, size(gpu.persistingL2CacheMaxSize)};
  }
  throw Failure{cudaErrorInvalidValue, "there is no such limit.",
                "Give it one such as cudaLimitMallocHeapSize."};
}

bool heap_is_used(Context& context) {
  const auto& regions = context.device.memory.regions();
  for (unsigned region = 0; region < regions.size(); ++region) {
    const sim::Region::Role role = regions[region].role;
    if (role == sim::Region::heap ||
        (role == sim::Region::freed && context.allocations.of_region(region) == nullptr))
      return true;
  }
  return false;
}

void set_device_flags(Context& context, unsigned flags) {
  constexpr std::string_view names = "at most one cudaDeviceSchedule flag, and cudaDeviceMapHost";
  check_flags(
      flags,
      cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax | cudaDeviceSyncMemops,
      names);
  if (std::popcount(flags & cudaDeviceScheduleMask) > 1) check_flags(flags, 0, names);
  context.part<DeviceLimits>().flags = flags;
}

}  // namespace

void check_cache_preference(cudaFuncCache preference) {
  if (static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual) return;
  throw Failure{cudaErrorInvalidValue, "there is no such preference.",
                "Give it one such as cudaFuncCachePreferShared."};
}

extern "C" {

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return answer(__func__, [&](Context& context) {
    const std::size_t usual = range_of_limit(context, limit).usual;
    const auto& given = context.part<DeviceLimits>().given;
    target_of(value, "pValue") = given.contains(limit) ? given.at(limit) : usual;
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return answer(__func__, [&](Context& context) {
    auto& limits = context.part<DeviceLimits>();
    if (const std::size_t most = range_of_limit(context, limit).most; value > most) {
      throw Failure{cudaErrorInvalidValue, fmt::format("this limit cannot be {}.", value),
                    fmt::format("Ask for at most {}.", most)};
    }
    if (limit == cudaLimitMallocHeapSize && heap_is_used(context)) {
      throw Failure{cudaErrorInvalidValue, "a kernel that uses the heap has been launched already.",
                    "Set the heap's size before the first such launch."};
    }
    if (limit == cudaLimitMallocHeapSize) context.device.memory.set_heap_size(value);
    limits.given[limit] = limit == cudaLimitStackSize ? round_up(value, std::size_t{16}) : value;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return answer(__func__, [&](Context& context) { set_device_flags(context, flags); });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return answer(__func__, [&](Context& context) {
    check_device_number(device);
    check_flags(flags, cudaInitDeviceFlagsAreValid, "0 or cudaInitDeviceFlagsAreValid");
    if (flags != 0) set_device_flags(context, device_flags);
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return answer(__func__, [&](Context& context) {
    target_of(flags, "flags") = context.part<DeviceLimits>().flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return answer(__func__, [&](Context& context) {
    check_cache_preference(preference);
    context.part<DeviceLimits>().cache = preference;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return answer(__func__, [&](Context& context) {
    target_of(preference, "pCacheConfig") = context.part<DeviceLimits>().cache;
  });
}

// The banks of every GPU since Maxwell are four bytes wide, whatever a program asks for.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*width*/) {
  return answer(__func__, [](Context& /*context*/) {});
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* width) {
  return answer(__func__, [&](Context& /*context*/) {
    target_of(width, "pConfig") = cudaSharedMemBankSizeFourByte;
  });
}

// No cache is modelled and no profiler listens, so these have nothing to do.

cudaError_t cudaCtxResetPersistingL2Cache() {
  return answer(__func__, [](Context& /*context*/) {});
}

cudaError_t cudaProfilerStart() {
  return answer(__func__, [](Context& /*context*/) {});
}

cudaError_t cudaProfilerStop() {
  return answer(__func__, [](Context& /*context*/) {});
}

}  // extern "C"
}  // namespace dim3viz::runtime
