#include "launch/occupancy.h"

#include <cuda_occupancy.h>

#include <algorithm>
#include <climits>

#include <utility>

namespace dim3viz {
namespace {

// Registers are handed out in fixed units, and the hardware's test rounds the number of warps up
// to what it allocates at a time. Compute capability 1.x allocates by block, later ones by warp.
unsigned regs_charged(unsigned regs, unsigned warps, const Arch& arch) {
  const unsigned per_warp = regs * warp_size;
  if (arch.invented) return per_warp * warps;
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

std::optional<Occupancy> calculated_shares(const Launch& launch, const Arch& arch) {
  const cudaOccDeviceProp device = describe(arch);
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = device.maxThreadsPerBlock;
  kernel.numRegs = static_cast<int>(launch.regs);
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = arch.shared_with_opt_in();
  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state,
                                              static_cast<int>(launch.threads_per_block()),
                                              launch.shared) != CUDA_OCC_SUCCESS) {
    return std::nullopt;
  }
  const auto count = [](auto value) { return static_cast<unsigned>(value); };
  return Occupancy{.allowed = {count(result.blockLimitWarps), count(result.blockLimitRegs),
                               count(result.blockLimitSharedMem), count(result.blockLimitBlocks)},
                   .regs_per_block = count(result.allocatedRegistersPerBlock),
                   .shared_per_block = count(result.allocatedSharedMemPerBlock)};
}

Occupancy exact_shares(const Launch& launch, const Arch& arch) {
  const auto fitting = [](unsigned each, unsigned all) {
    return each == 0 ? UINT_MAX : all / each;
  };
  const unsigned regs = regs_charged(launch.regs, launch.warps_per_block(), arch);
  return {.allowed = {arch.threads_per_sm / warp_size / launch.warps_per_block(),
                      fitting(regs, arch.regs_per_sm), fitting(launch.shared, arch.shared_per_sm),
                      arch.invented->blocks_per_sm},
          .regs_per_block = regs,
          .shared_per_block = launch.shared};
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
  if (arch.capability < 30 && !arch.invented) return std::nullopt;
  if (threads == 0) return Occupancy{};
  if (threads > arch.threads_per_block()) return Occupancy{.limiters = {"warps"}};
  if (launch.regs > arch.regs_per_thread) return Occupancy{.limiters = {"registers"}};

  if (launch.shared > (launch.opt_in ? arch.shared_with_opt_in() : arch.shared_per_block()))
    return Occupancy{.limiters = {"shared-memory"}};

  auto found = arch.invented ? exact_shares(launch, arch) : calculated_shares(launch, arch);
  if (!found) return std::nullopt;
  const auto [warps, registers, shared, blocks] = found->allowed;
  found->blocks_per_sm = std::min({warps, registers, shared, blocks});
  found->warps_per_sm = found->blocks_per_sm * launch.warps_per_block();
  for (const auto& [most, name] : {std::pair{warps, "warps"},
                                   {registers, "registers"},
                                   {shared, "shared-memory"},
                                   {blocks, "blocks"}}) {
    if (most == found->blocks_per_sm) found->limiters.emplace_back(name);
  }
  return found;
}

}  // namespace dim3viz
