#include "runtime/device_properties.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "launch/named_gpus.h"
#include "launch/occupancy.h"

namespace dim3viz::runtime {
namespace {

unsigned cores_per_sm(const Arch& arch) {
  if (arch.capability < 50) return 192;
  return arch.capability == 60 || (arch.capability >= 70 && arch.capability <= 80) ? 64 : 128;
}

/// The GPU itself if its peak rates are known, and otherwise one like it.
GpuModel rated_gpu(const GpuModel& gpu) {
  const auto is_named = [](const GpuModel& some) { return std::ranges::count(named_gpus(), some); };
  if (is_named(gpu) > 0) return gpu;
  return is_named(typical_gpu(gpu.arch)) > 0 ? typical_gpu(gpu.arch) : named_gpus().front();
}

}  // namespace

DeviceProperties::DeviceProperties(const GpuModel& gpu) {
  const std::string name = rated_gpu(gpu) == gpu ? "NVIDIA " + gpu.name : gpu.name;
  name.copy(fields.name, sizeof fields.name - 1);
  fields.totalGlobalMem = memory_of(gpu);
  describe_limits(gpu);
  describe_speeds(gpu);
  describe_images();
  describe_features(gpu.arch);
}

void DeviceProperties::describe_limits(const GpuModel& gpu) {
  const Arch& arch = gpu.arch;
  set(cudaDevAttrComputeCapabilityMajor, fields.major, arch.capability / 10);
  set(cudaDevAttrComputeCapabilityMinor, fields.minor, arch.capability % 10);
  set(cudaDevAttrMultiProcessorCount, fields.multiProcessorCount, gpu.sms);
  set(cudaDevAttrWarpSize, fields.warpSize, warp_size);
  set(cudaDevAttrMaxThreadsPerBlock, fields.maxThreadsPerBlock, arch.threads_per_block());
  set(cudaDevAttrMaxBlockDimX, fields.maxThreadsDim[0], arch.max_block().x);
  set(cudaDevAttrMaxBlockDimY, fields.maxThreadsDim[1], arch.max_block().y);
  set(cudaDevAttrMaxBlockDimZ, fields.maxThreadsDim[2], arch.max_block().z);
  set(cudaDevAttrMaxGridDimX, fields.maxGridSize[0], arch.max_grid().x);
  set(cudaDevAttrMaxGridDimY, fields.maxGridSize[1], arch.max_grid().y);
  set(cudaDevAttrMaxGridDimZ, fields.maxGridSize[2], arch.max_grid().z);
  set(cudaDevAttrMaxThreadsPerMultiProcessor, fields.maxThreadsPerMultiProcessor,
      arch.threads_per_sm);
  set(cudaDevAttrMaxBlocksPerMultiprocessor, fields.maxBlocksPerMultiProcessor,
      occupancy({}, arch).value_or(Occupancy{.allowed = {.blocks = 8}}).allowed.blocks);
  set(cudaDevAttrMaxRegistersPerBlock, fields.regsPerBlock, arch.regs_per_block);
  set(cudaDevAttrMaxRegistersPerMultiprocessor, fields.regsPerMultiprocessor, arch.regs_per_sm);
  set(cudaDevAttrMaxSharedMemoryPerBlock, fields.sharedMemPerBlock, arch.shared_per_block());
  set(cudaDevAttrMaxSharedMemoryPerBlockOptin, fields.sharedMemPerBlockOptin,
      arch.shared_with_opt_in());
  set(cudaDevAttrMaxSharedMemoryPerMultiprocessor, fields.sharedMemPerMultiprocessor,
      arch.shared_per_sm);
  set(cudaDevAttrReservedSharedMemoryPerBlock, fields.reservedSharedMemPerBlock,
      arch.shared_reserved());
  set(cudaDevAttrTotalConstantMemory, fields.totalConstMem, 65536);
  set(cudaDevAttrMaxPitch, fields.memPitch, INT_MAX);
}

// The clocks are those that give the peak rates, which is how programs use them.
void DeviceProperties::describe_speeds(const GpuModel& gpu) {
  const GpuModel rated = rated_gpu(gpu);
  const Roof roof = roof_for(rated);
  const MemorySystem memory = memory_system_of(rated);
  const double megahertz = roof.single * 1e6 / (2.0 * cores_per_sm(rated.arch) * rated.sms);
  const auto rounded = [](double value) { return static_cast<int>(std::lround(value)); };
  attributes[cudaDevAttrClockRate] = rounded(megahertz / 15) * 15'000;  // A GPU's steps, in kHz.
  attributes[cudaDevAttrMemoryClockRate] = rounded(roof.gigabytes * 4e3 / memory.bus_bits) * 1000;
  attributes[cudaDevAttrSingleToDoublePrecisionPerfRatio] = rounded(roof.single / roof.twice);
  const bool keeps_lines = gpu.arch.capability >= 80;
  set(cudaDevAttrGlobalMemoryBusWidth, fields.memoryBusWidth, memory.bus_bits);
  set(cudaDevAttrL2CacheSize, fields.l2CacheSize, memory.l2_mebibytes * (1U << 20U));
  set(cudaDevAttrMaxPersistingL2CacheSize, fields.persistingL2CacheMaxSize,
      keeps_lines ? fields.l2CacheSize / 8 * 5 : 0);
  set(cudaDevAttrMaxAccessPolicyWindowSize, fields.accessPolicyMaxWindowSize,
      keeps_lines ? 128U << 20U : 0);
}

// These are Hopper's.
void DeviceProperties::describe_images() {
  attributes[cudaDevAttrMaxTexture1DLinearWidth] = 1 << 28;
  set(cudaDevAttrTextureAlignment, fields.textureAlignment, 512);
  set(cudaDevAttrTexturePitchAlignment, fields.texturePitchAlignment, 32);
  set(cudaDevAttrSurfaceAlignment, fields.surfaceAlignment, 512);
  set(cudaDevAttrMaxTexture1DWidth, fields.maxTexture1D, 131072);
  set(cudaDevAttrMaxTexture1DMipmappedWidth, fields.maxTexture1DMipmap, 32768);
  set(cudaDevAttrMaxTextureCubemapWidth, fields.maxTextureCubemap, 32768);
  set(cudaDevAttrMaxSurface1DWidth, fields.maxSurface1D, 32768);
  set(cudaDevAttrMaxSurfaceCubemapWidth, fields.maxSurfaceCubemap, 32768);
  set(cudaDevAttrMaxTexture2DWidth, fields.maxTexture2D[0], 131072);
  set(cudaDevAttrMaxTexture2DHeight, fields.maxTexture2D[1], 65536);
  set(cudaDevAttrMaxTexture2DMipmappedWidth, fields.maxTexture2DMipmap[0], 32768);
  set(cudaDevAttrMaxTexture2DMipmappedHeight, fields.maxTexture2DMipmap[1], 32768);
  set(cudaDevAttrMaxTexture2DLinearWidth, fields.maxTexture2DLinear[0], 131072);
  set(cudaDevAttrMaxTexture2DLinearHeight, fields.maxTexture2DLinear[1], 65000);
  set(cudaDevAttrMaxTexture2DLinearPitch, fields.maxTexture2DLinear[2], 2097120);
  set(cudaDevAttrMaxTexture2DGatherWidth, fields.maxTexture2DGather[0], 32768);
  set(cudaDevAttrMaxTexture2DGatherHeight, fields.maxTexture2DGather[1], 32768);
  set(cudaDevAttrMaxTexture3DWidth, fields.maxTexture3D[0], 16384);
  set(cudaDevAttrMaxTexture3DHeight, fields.maxTexture3D[1], 16384);
  set(cudaDevAttrMaxTexture3DDepth, fields.maxTexture3D[2], 16384);
  set(cudaDevAttrMaxTexture3DWidthAlt, fields.maxTexture3DAlt[0], 8192);
  set(cudaDevAttrMaxTexture3DHeightAlt, fields.maxTexture3DAlt[1], 8192);
  set(cudaDevAttrMaxTexture3DDepthAlt, fields.maxTexture3DAlt[2], 32768);
  set(cudaDevAttrMaxSurface2DWidth, fields.maxSurface2D[0], 131072);
  set(cudaDevAttrMaxSurface2DHeight, fields.maxSurface2D[1], 65536);
  set(cudaDevAttrMaxSurface3DWidth, fields.maxSurface3D[0], 16384);
  set(cudaDevAttrMaxSurface3DHeight, fields.maxSurface3D[1], 16384);
  set(cudaDevAttrMaxSurface3DDepth, fields.maxSurface3D[2], 16384);
  set(cudaDevAttrMaxTexture1DLayeredWidth, fields.maxTexture1DLayered[0], 32768);
  set(cudaDevAttrMaxTexture1DLayeredLayers, fields.maxTexture1DLayered[1], 2048);
  set(cudaDevAttrMaxTexture2DLayeredWidth, fields.maxTexture2DLayered[0], 32768);
  set(cudaDevAttrMaxTexture2DLayeredHeight, fields.maxTexture2DLayered[1], 32768);
  set(cudaDevAttrMaxTexture2DLayeredLayers, fields.maxTexture2DLayered[2], 2048);
  set(cudaDevAttrMaxTextureCubemapLayeredWidth, fields.maxTextureCubemapLayered[0], 32768);
  set(cudaDevAttrMaxTextureCubemapLayeredLayers, fields.maxTextureCubemapLayered[1], 2046);
  set(cudaDevAttrMaxSurface1DLayeredWidth, fields.maxSurface1DLayered[0], 32768);
  set(cudaDevAttrMaxSurface1DLayeredLayers, fields.maxSurface1DLayered[1], 2048);
  set(cudaDevAttrMaxSurface2DLayeredWidth, fields.maxSurface2DLayered[0], 32768);
  set(cudaDevAttrMaxSurface2DLayeredHeight, fields.maxSurface2DLayered[1], 32768);
  set(cudaDevAttrMaxSurface2DLayeredLayers, fields.maxSurface2DLayered[2], 2048);
  set(cudaDevAttrMaxSurfaceCubemapLayeredWidth, fields.maxSurfaceCubemapLayered[0], 32768);
  set(cudaDevAttrMaxSurfaceCubemapLayeredLayers, fields.maxSurfaceCubemapLayered[1], 2046);
}

void DeviceProperties::describe_features(const Arch& arch) {
  const bool since_pascal = arch.capability >= 60;
  attributes[cudaDevAttrGpuOverlap] = 1;
  attributes[cudaDevAttrMemSyncDomainCount] = arch.capability >= 90 ? 4 : 1;
  set(cudaDevAttrCanMapHostMemory, fields.canMapHostMemory, 1);
  set(cudaDevAttrConcurrentKernels, fields.concurrentKernels, 1);
  set(cudaDevAttrAsyncEngineCount, fields.asyncEngineCount, 3);
  set(cudaDevAttrUnifiedAddressing, fields.unifiedAddressing, 1);
  set(cudaDevAttrStreamPrioritiesSupported, fields.streamPrioritiesSupported, 1);
  set(cudaDevAttrGlobalL1CacheSupported, fields.globalL1CacheSupported, 1);
  set(cudaDevAttrLocalL1CacheSupported, fields.localL1CacheSupported, 1);
  set(cudaDevAttrManagedMemory, fields.managedMemory, 1);
  set(cudaDevAttrHostRegisterSupported, fields.hostRegisterSupported, 1);
  set(cudaDevAttrHostRegisterReadOnlySupported, fields.hostRegisterReadOnlySupported, 1);
  set(cudaDevAttrMemoryPoolsSupported, fields.memoryPoolsSupported, 1);
  set(cudaDevAttrConcurrentManagedAccess, fields.concurrentManagedAccess, since_pascal);
  set(cudaDevAttrComputePreemptionSupported, fields.computePreemptionSupported, since_pascal);
  set(cudaDevAttrCanUseHostPointerForRegisteredMem, fields.canUseHostPointerForRegisteredMem,
      since_pascal);
  set(cudaDevAttrCooperativeLaunch, fields.cooperativeLaunch, since_pascal);
  set(cudaDevAttrClusterLaunch, fields.clusterLaunch, arch.capability >= 90);
  set(cudaDevAttrPciBusId, fields.pciBusID, 1);
  set(cudaDevAttrNumaId, fields.deviceNumaId, -1);
}

}  // namespace dim3viz::runtime
