// The few calls of the driver API that programs need for tensor maps.

#include <cuda.h>
#include <fmt/format.h>

#include <cstring>

#include "runtime/context.h"
#include "runtime/sites.h"
#include "sim/tensor_map.h"

namespace dim3viz::runtime {
namespace {

/// The driver's errors do not become the runtime's last error.
CUresult store_map(const char* call, const std::function<sim::TensorMap()>& make,
                   CUtensorMap* into) {
  CUresult result = CUDA_SUCCESS;
  const cudaError_t error = answer(call, [&](Context& context) {
    const sim::TensorMap map = make();
    if (const auto flaw = map.flaw()) {
      result = CUDA_ERROR_INVALID_VALUE;
      const recorded::Place& place = context.site.place;
      context.log.report({Severity::error, Code::api_error,
                          fmt::format("At {}, {} failed with CUDA_ERROR_INVALID_VALUE: {}",
                                      short_name(place), call, flaw->first),
                          flaw->second, place.file, place.line});
      return;
    }
    target_of(into, "tensorMap") = {};
    std::memcpy(into, &map, sizeof map);
  });
  return error != cudaSuccess ? static_cast<CUresult>(error) : result;
}

template <class Narrow>
Narrow saturated_to(std::uint64_t value) {
  return static_cast<Narrow>(std::min<std::uint64_t>(value, std::numeric_limits<Narrow>::max()));
}

cudaError_t find_driver_function(const char* call, const char* symbol, void** function,
                                 cudaDriverEntryPointQueryResult* status) {
  return answer(call, [&](Context& /*context*/) {
    const std::map<std::string_view, void*> known{
        {"cuTensorMapEncodeTiled", reinterpret_cast<void*>(cuTensorMapEncodeTiled)},
        {"cuTensorMapReplaceAddress", reinterpret_cast<void*>(cuTensorMapReplaceAddress)},
        {"cuGetErrorName", reinterpret_cast<void*>(cuGetErrorName)},
        {"cuGetErrorString", reinterpret_cast<void*>(cuGetErrorString)}};
    const auto found = known.find(&target_of(symbol, "symbol"));
    if (found == known.end()) throw Lacking{fmt::format("{} of CUDA's driver API", symbol)};
    target_of(function, "funcPtr") = found->second;
    if (status != nullptr) *status = cudaDriverEntryPointSuccess;
  });
}

}  // namespace

extern "C" {

CUresult cuInit(unsigned flags) { return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }

// The two APIs give their errors the same numbers and descriptions.
CUresult cuGetErrorString(CUresult error, const char** text) {
  *text = cudaGetErrorString(static_cast<cudaError_t>(error));
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_SUCCESS               ? "CUDA_SUCCESS"
          : error == CUDA_ERROR_INVALID_VALUE ? "CUDA_ERROR_INVALID_VALUE"
                                              : cudaGetErrorName(static_cast<cudaError_t>(error));
  return CUDA_SUCCESS;
}

CUresult cuTensorMapEncodeTiled(CUtensorMap* into, CUtensorMapDataType type, cuuint32_t axes,
                                void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion /*promotion*/,
                                CUtensorMapFloatOOBfill fill) {
  const auto make = [&] {
    if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE) throw Lacking{"an interleaved tensor map"};
    sim::TensorMap map{
        .address = address_of(address),
        .axes = saturated_to<std::uint8_t>(axes),
        .number = static_cast<sim::TensorMap::Number>(saturated_to<std::uint8_t>(type)),
        .swizzle = saturated_to<std::uint8_t>(swizzle),
        .fills_nan = saturated_to<std::uint8_t>(fill)};
    for (unsigned axis = 0; axis < axes && axes <= sim::TensorMap::most_axes; ++axis) {
      map.sizes[axis] = (&target_of(sizes, "globalDim"))[axis];
      map.box[axis] = saturated_to<std::uint16_t>((&target_of(box, "boxDim"))[axis]);
      map.steps[axis] = saturated_to<std::uint8_t>((&target_of(steps, "elementStrides"))[axis]);
      if (axis > 0) map.strides[axis - 1] = (&target_of(strides, "globalStrides"))[axis - 1];
    }
    return map;
  };
  return store_map(__func__, make, into);
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* into, void* address) {
  const auto make = [&] {
    auto map = sim::TensorMap::in(std::as_bytes(std::span(&target_of(into, "tensorMap"), 1)));
    if (!map)
      throw Failure{cudaErrorInvalidValue, "its map has not been encoded.",
                    "Call cuTensorMapEncodeTiled first."};
    map->address = address_of(address);
    return *map;
  };
  return store_map(__func__, make, into);
}

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function,
                                    unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* status) {
  return find_driver_function(__func__, symbol, function, status);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function,
                                             unsigned /*version*/, unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* status) {
  return find_driver_function(__func__, symbol, function, status);
}

}  // extern "C"
}  // namespace dim3viz::runtime
