#include "program/older_toolkit.h"

#include <fmt/format.h>

#include "base/pattern.h"

namespace dim3viz {
namespace {

/// It is compiled with CUDA 12's headers. The linker sends the program's calls of each `OLD`
/// function here, and `NEW` is the runtime's function of the same name.
constexpr std::string_view cuda_12_adapters = R"c(
#include <cuda_runtime_api.h>
#include <stddef.h>
#include <string.h>

#define OLD(name, ...) cudaError_t __real_##name(); cudaError_t __wrap_##name(__VA_ARGS__)
#define NEW(name, ...) __real_##name(__VA_ARGS__)
#undef cudaGetDeviceProperties
#undef cudaStreamGetCaptureInfo
cudaError_t cudaGetDeviceProperties(), cudaStreamGetCaptureInfo();

/* Room for a structure that has gained members at its end. */
typedef struct { size_t words[256]; } Wide;

static void* widened(Wide* wide, const void* narrow, size_t size) {
  memset(wide, 0, sizeof *wide);
  return narrow ? memcpy(wide, narrow, size) : NULL;
}

static cudaError_t narrowed(cudaError_t result, void* narrow, const Wide* wide, size_t size) {
  if (narrow) memcpy(narrow, wide, size);
  return result;
}

static struct cudaMemLocation location_of(int device) {
  struct cudaMemLocation location = {cudaMemLocationTypeDevice, device};
  if (device == cudaCpuDeviceId) location.type = cudaMemLocationTypeHost;
  return location;
}

/* CUDA 13 has dropped the members between these stretches. */
cudaError_t cudaGetDeviceProperties_v2(struct cudaDeviceProp* old, int device) {
  Wide wide;
  size_t at = 0, size;
  const cudaError_t result = cudaGetDeviceProperties(old ? &wide : NULL, device);
  if (result != cudaSuccess) return result;
  memset(old, 0, sizeof *old);
#define STRETCH(first, last) \
  at += -at % __alignof__(old->first); \
  size = (char*)(&old->last + 1) - (char*)&old->first; \
  memcpy((char*)old + offsetof(struct cudaDeviceProp, first), (char*)&wide + at, size); \
  at += size;
  STRETCH(name, maxGridSize)
  STRETCH(totalConstMem, texturePitchAlignment)
  STRETCH(multiProcessorCount, multiProcessorCount)
  STRETCH(integrated, canMapHostMemory)
  STRETCH(maxTexture1D, maxTexture1DMipmap)
  STRETCH(maxTexture2D, maxSurfaceCubemapLayered)
  STRETCH(surfaceAlignment, unifiedAddressing)
  STRETCH(memoryBusWidth, localL1CacheSupported)
  STRETCH(sharedMemPerMultiprocessor, hostNativeAtomicSupported)
  STRETCH(pageableMemoryAccess, cooperativeLaunch)
  STRETCH(sharedMemPerBlockOptin, unifiedFunctionPointers)
  cudaDeviceGetAttribute(&old->clockRate, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute(&old->deviceOverlap, cudaDevAttrGpuOverlap, device);
  cudaDeviceGetAttribute(&old->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
  cudaDeviceGetAttribute(&old->computeMode, cudaDevAttrComputeMode, device);
  cudaDeviceGetAttribute(&old->maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth, device);
  cudaDeviceGetAttribute(&old->memoryClockRate, cudaDevAttrMemoryClockRate, device);
  return cudaDeviceGetAttribute(&old->singleToDoublePrecisionPerfRatio,
                                cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
}

cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }

OLD(cudaMemPrefetchAsync, const void* memory, size_t size, int device, cudaStream_t stream) {
  return NEW(cudaMemPrefetchAsync, memory, size, location_of(device), 0U, stream);
}
OLD(cudaMemAdvise, const void* memory, size_t size, int advice, int device) {
  return NEW(cudaMemAdvise, memory, size, advice, location_of(device));
}

OLD(cudaPointerGetAttributes, struct cudaPointerAttributes* old, const void* pointer) {
  Wide wide;
  return narrowed(NEW(cudaPointerGetAttributes, widened(&wide, old, sizeof *old), pointer),
                  old, &wide, sizeof *old);
}
OLD(cudaCreateTextureObject, void* made, const struct cudaResourceDesc* resource,
    const void* texture, const struct cudaResourceViewDesc* view) {
  Wide first, second;
  return NEW(cudaCreateTextureObject, made, widened(&first, resource, sizeof *resource), texture,
             widened(&second, view, sizeof *view));
}
OLD(cudaCreateSurfaceObject, void* made, const struct cudaResourceDesc* resource) {
  Wide wide;
  return NEW(cudaCreateSurfaceObject, made, widened(&wide, resource, sizeof *resource));
}
#define DESCRIBE(name, old, object) \
  Wide wide; \
  return narrowed(NEW(name, widened(&wide, old, sizeof *old), object), old, &wide, sizeof *old);
OLD(cudaGetTextureObjectResourceDesc, struct cudaResourceDesc* old, cudaTextureObject_t object) {
  DESCRIBE(cudaGetTextureObjectResourceDesc, old, object)
}
OLD(cudaGetSurfaceObjectResourceDesc, struct cudaResourceDesc* old, cudaSurfaceObject_t object) {
  DESCRIBE(cudaGetSurfaceObjectResourceDesc, old, object)
}
OLD(cudaGetTextureObjectResourceViewDesc, struct cudaResourceViewDesc* old,
    cudaTextureObject_t object) {
  DESCRIBE(cudaGetTextureObjectResourceViewDesc, old, object)
}

/* These have gained a parameter for the data of a graph's edges. */
cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, enum cudaStreamCaptureStatus* status,
                                        unsigned long long* id, cudaGraph_t* graph,
                                        const cudaGraphNode_t** nodes, size_t* count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, NULL, count);
}
OLD(cudaStreamUpdateCaptureDependencies, void* stream, void* nodes, size_t count, unsigned flags) {
  return NEW(cudaStreamUpdateCaptureDependencies, stream, nodes, NULL, count, flags);
}
OLD(cudaGraphAddNode, void* made, void* graph, void* nodes, size_t count, void* parameters) {
  return NEW(cudaGraphAddNode, made, graph, nodes, NULL, count, parameters);
}
OLD(cudaGraphAddDependencies, void* graph, void* from, void* to, size_t count) {
  return NEW(cudaGraphAddDependencies, graph, from, to, NULL, count);
}
OLD(cudaGraphRemoveDependencies, void* graph, void* from, void* to, size_t count) {
  return NEW(cudaGraphRemoveDependencies, graph, from, to, NULL, count);
}
OLD(cudaGraphGetEdges, void* graph, void* from, void* to, size_t* count) {
  return NEW(cudaGraphGetEdges, graph, from, to, NULL, count);
}
OLD(cudaGraphNodeGetDependencies, void* node, void* nodes, size_t* count) {
  return NEW(cudaGraphNodeGetDependencies, node, nodes, NULL, count);
}
OLD(cudaGraphNodeGetDependentNodes, void* node, void* nodes, size_t* count) {
  return NEW(cudaGraphNodeGetDependentNodes, node, nodes, NULL, count);
}
)c";

}  // namespace

std::vector<std::string> toolkit_adapters(const Nvcc& nvcc) {
  static const Pattern release(R"(release ((\d+)\.\d+))"), wrapped(R"(\nOLD\((\w+))");
  const auto version = release.first_in(nvcc.run({"--version"}).output.substr(0, 1000));
  if (version && (*version)[2] == "13") return {};
  if (!version || (*version)[2] != "12") {
    throw std::runtime_error(fmt::format(
        "Whole programs need the nvcc of CUDA 12 or 13, but {} is {}. Install one of those, and "
        "set DIM3VIZ_NVCC to it.",
        nvcc.program(), version ? "that of CUDA " + (*version)[1] : "of an unknown version"));
  }
  std::vector<std::string> arguments{nvcc.write("adapters.c", cuda_12_adapters)};
  for (const Match& each : wrapped.all_in(std::string(cuda_12_adapters)))
    arguments.insert(arguments.end(), {"-Xlinker", "--wrap=" + each[1]});
  return arguments;
}

}  // namespace dim3viz
