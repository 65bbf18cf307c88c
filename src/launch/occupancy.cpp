#include "launch/occupancy.h"

#include <cuda_occupancy.h>

#include <utility>

namespace dim3viz {
namespace {

// Registers are handed out in fixed units, and the hardware's test rounds the number of warps up
// to what it allocates at a time. Compute capability 1.x allocates by block, later ones by warp.
unsigned regs_charged(unsigned regs, unsigned warps, const Arch& arch) {
  const unsigned per_warp = regs * warp_size;
  if (arch.capability < 20) {
    return round_up(per_warp * round_up(warps, 2U), arch.capability < 12 ? 256U : 512U);
  }
  if (arch.capability < 30) return round_up(per_warp, 64U) * round_up(warps, 2U);
  return round_up(per_warp, 256U) * round_up(warps, 4U);
}

cudaOccDeviceProp describe(const Arch& arch) {
  cudaOccDeviceProp device;
  device.computeMajor = arch.capability / 10;
  device.computeMinor = arch.capability % 10;
  device.maxThreadsPerBlock = static_cast<int>(arch.threads_per_block());
  device.maxThreadsPerMultiprocessor = static_cast<int>(arch.threads_per_sm);
  device.regsPerBlock = static_cast<int>(arch.regs_per_block);
  device.regsPerMultiprocessor = static_cast<int>(arch.regs_per_sm);
  device.warpSize = warp_size;
  device.sharedMemPerBlock = arch.shared_per_block();
  device.sharedMemPerMultiprocessor = arch.shared_per_sm;
  device.numSms = 1;
  device.sharedMemPerBlockOptin = arch.shared_with_opt_in();
  device.reservedSharedMemPerBlock = arch.shared_reserved();
  return device;
}

}  // namespace

unsigned threads_that_fit(unsigned regs, const Arch& arch) {
  if (regs > arch.regs_per_thread) return 0;
  unsigned warps = arch.threads_per_block() / warp_size;
  while (warps > 0 && regs_charged(regs, warps, arch) > arch.regs_per_block) --warps;
  return warps * warp_size;
}

std::optional<Occupancy> occupancy(const Launch& launch, const Arch& arch) {
  const unsigned threads = launch.threads_per_block();
  if (arch.capability < 30) return std::nullopt;
  if (threads == 0) return Occupancy{};
  if (threads > arch.threads_per_block()) return Occupancy{.limiters = {"warps"}};
  if (launch.regs > arch.regs_per_thread) return Occupancy{.limiters = {"registers"}};

  const cudaOccDeviceProp device = describe(arch);
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = device.maxThreadsPerBlock;
  kernel.numRegs = static_cast<int>(launch.regs);
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes =
      launch.opt_in ? arch.shared_with_opt_in() : arch.shared_per_block();
  if (launch.shared > kernel.maxDynamicSharedSizeBytes) {
    return Occupancy{.limiters = {"shared-memory"}};
  }
  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state,
                                              static_cast<int>(threads),
                                              launch.shared) != CUDA_OCC_SUCCESS) {
    return std::nullopt;
  }

  Occupancy found;
  found.blocks_per_sm = static_cast<unsigned>(result.activeBlocksPerMultiprocessor);
  found.warps_per_sm = found.blocks_per_sm * launch.warps_per_block();
  for (const auto& [flag, name] : {std::pair{OCC_LIMIT_WARPS, "warps"},
                                   {OCC_LIMIT_REGISTERS, "registers"},
                                   {OCC_LIMIT_SHARED_MEMORY, "shared-memory"},
                                   {OCC_LIMIT_BLOCKS, "blocks"}}) {
    if ((result.limitingFactors & flag) != 0) found.limiters.emplace_back(name);
  }
  return found;
}

}  // namespace dim3viz
