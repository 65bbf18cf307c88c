// The calls that ask about a kernel or set its attributes, and the occupancy API.

#include <fmt/format.h>

#include "launch/occupancy.h"
#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/device_limits.h"
#include "runtime/handles.h"
#include "runtime/work.h"

namespace dim3viz::runtime {
namespace {

unsigned left_for_dynamic(unsigned all, const KernelCode& kernel) {
  return all - std::min(all, kernel.static_shared);
}

unsigned dynamic_limit_of(const KernelCode& kernel, const Arch& arch) {
  return kernel.most_dynamic_shared.value_or(left_for_dynamic(arch.shared_per_block(), kernel));
}

unsigned resident_blocks(const KernelCode& kernel, Arch arch, int threads, std::size_t dynamic) {
  if (threads <= 0) {
    throw Failure{cudaErrorInvalidValue, fmt::format("a block cannot have {} threads.", threads),
                  "Give it the number of threads in a block."};
  }
  if (dynamic >
      std::max(dynamic_limit_of(kernel, arch), left_for_dynamic(arch.shared_per_block(), kernel)))
    return 0;
  const Launch launch{.block = {static_cast<unsigned>(threads), 1, 1},
                      .shared = kernel.static_shared + static_cast<unsigned>(dynamic),
                      .regs = kernel.registers,
                      .opt_in = true};
  if (kernel.carveout >= 0 && arch.capability >= 70 && !arch.invented) {
    // The calculator rounds this up to a size that the SM can have.
    arch.shared_per_sm = std::max(arch.shared_per_sm * static_cast<unsigned>(kernel.carveout) / 100,
                                  launch.shared + arch.shared_reserved());
  }
  const auto found = occupancy(launch, arch);
  if (!found) throw Lacking{"the occupancy API for " + arch.name()};
  return found->blocks_per_sm;
}

cudaError_t answer_occupancy(const char* call, int* blocks, const void* function, int threads,
                             std::size_t dynamic, unsigned flags) {
  return answer(call, [&](Context& context) {
    check_flags(flags, cudaOccupancyDisableCachingOverride, "cudaOccupancyDefault");
    target_of(blocks, "numBlocks") = static_cast<int>(
        resident_blocks(kernel_of(context, function), context.gpu.arch, threads, dynamic));
  });
}

void set_kernel_attribute(Context& context, const void* function, cudaFuncAttribute attribute,
                          int value) {
  KernelCode& kernel = kernel_of(context, function);
  const Arch& arch = context.gpu.arch;
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    const unsigned most = left_for_dynamic(arch.shared_with_opt_in(), kernel);
    if (static_cast<unsigned>(value) > most) {
      throw Failure{cudaErrorInvalidValue,
                    fmt::format("{} cannot have {} bytes of dynamic shared memory on {}.",
                                kernel.described.name, value, arch.label()),
                    fmt::format("Ask for at most {}.", most)};
    }
    kernel.most_dynamic_shared = static_cast<unsigned>(value);
  } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    if (value < -1 || value > 100) {
      throw Failure{cudaErrorInvalidValue, fmt::format("the carveout cannot be {}.", value),
                    "Give it a percentage, or -1 for the default."};
    }
    kernel.carveout = value;
  } else if (attribute >= cudaFuncAttributeRequiredClusterWidth &&
             attribute <= cudaFuncAttributeRequiredClusterDepth) {
    kernel.cluster[attribute - cudaFuncAttributeRequiredClusterWidth] =
        static_cast<unsigned>(value);
  } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
    kernel.allows_large_clusters = value != 0;
  } else if (attribute == cudaFuncAttributeClusterSchedulingPolicyPreference) {
    return;  // It changes only where blocks run.
  } else {
    throw Failure{cudaErrorInvalidValue, "there is no such attribute.",
                  "Give it one whose name starts with cudaFuncAttribute."};
  }
}

}  // namespace

extern "C" {

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return answer(__func__, [&](Context& context) {
    const KernelCode& kernel = kernel_of(context, function);
    const Arch& arch = context.gpu.arch;
    std::uint64_t threads = threads_that_fit(kernel.registers, arch);
    if (const std::uint64_t bound = kernel.program().kernels.at(0).most_threads; bound != 0)
      threads = std::min(threads, bound);
    const Dim3 declared = kernel.program().kernels.at(0).cluster;
    const glm::ivec3 cluster(declared.x != 0 ? declared : kernel.cluster);
    target_of(attributes, "attr") = {
        .sharedSizeBytes = kernel.static_shared,
        .constSizeBytes = kernel.constant_bytes,
        .localSizeBytes = kernel.local_bytes,
        .maxThreadsPerBlock = static_cast<int>(threads),
        .numRegs = static_cast<int>(kernel.registers),
        .ptxVersion = kernel.capability,
        .binaryVersion = arch.capability,
        .maxDynamicSharedSizeBytes = static_cast<int>(dynamic_limit_of(kernel, arch)),
        .preferredShmemCarveout = kernel.carveout,
        .clusterDimMustBeSet = declared.x != 0 ? 1 : 0,
        .requiredClusterWidth = cluster.x,
        .requiredClusterHeight = cluster.y,
        .requiredClusterDepth = cluster.z,
        .nonPortableClusterSizeAllowed = kernel.allows_large_clusters ? 1 : 0};
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return answer(__func__, [&](Context& context) {
    set_kernel_attribute(context, function, attribute, value);
  });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                            int value, int device) {
  return answer(__func__, [&](Context& context) {
    check_device_number(device);
    set_kernel_attribute(context, kernel, attribute, value);
  });
}

// These two are hints, which change no result.

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache preference) {
  return answer(__func__, [&](Context& context) {
    kernel_of(context, function);
    check_cache_preference(preference);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig /*width*/) {
  return answer(__func__, [&](Context& context) { kernel_of(context, function); });
}

cudaError_t cudaFuncGetName(const char** name, const void* function) {
  return answer(__func__, [&](Context& context) {
    target_of(name, "name") = kernel_of(context, function).described.symbol.c_str();
  });
}

cudaError_t cudaFuncGetParamInfo(const void* function, std::size_t index, std::size_t* offset,
                                 std::size_t* size) {
  return answer(__func__, [&](Context& context) {
    const auto& parameters = kernel_of(context, function).program().kernels.at(0).parameters;
    if (index >= parameters.size()) {
      // Programs count a kernel's parameters by asking until this happens.
      throw Failure{.cause = "the kernel has no such parameter.", .expected = true};
    }
    target_of(offset, "paramOffset") = parameters[index].offset;
    if (size != nullptr) *size = parameters[index].size;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, std::size_t dynamic) {
  return answer_occupancy(__func__, blocks, function, threads, dynamic, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, std::size_t dynamic,
                                                                   unsigned flags) {
  return answer_occupancy(__func__, blocks, function, threads, dynamic, flags);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* function,
                                                 const cudaLaunchConfig_t* /*configuration*/) {
  return answer(__func__, [&](Context& context) {
    const KernelCode& kernel = kernel_of(context, function);
    const auto declared = static_cast<int>(product(kernel.program().kernels.at(0).cluster));
    target_of(size, "clusterSize") = declared != 0 ? declared
                                     : context.gpu.arch.capability >= 90
                                         ? static_cast<int>(kernel.largest_cluster())
                                         : 0;
  });
}

/// A real GPU may hold a few less, since each cluster must fit one group of its SMs.
cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* configuration) {
  return answer(__func__, [&](Context& context) {
    const KernelCode& kernel = kernel_of(context, function);
    const cudaLaunchConfig_t& stated = target_of(configuration, "launchConfig");
    const Count size =
        product(kernel.program().kernels.at(0).cluster_in({.cluster = traits_of(stated).cluster}));
    const auto threads =
        static_cast<int>(stated.blockDim.x * stated.blockDim.y * stated.blockDim.z);
    const Count blocks =
        Count{resident_blocks(kernel, context.gpu.arch, threads, stated.dynamicSmemBytes)} *
        context.gpu.sms;
    target_of(clusters, "numClusters") = static_cast<int>(blocks / std::max<Count>(size, 1));
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* dynamic, const void* function,
                                                      int blocks, int threads) {
  return answer(__func__, [&](Context& context) {
    const KernelCode& kernel = kernel_of(context, function);
    const Arch& arch = context.gpu.arch;
    const unsigned most = resident_blocks(kernel, arch, threads, 0);
    if (blocks <= 0 || static_cast<unsigned>(blocks) > most) {
      throw Failure{cudaErrorInvalidValue, fmt::format("an SM cannot hold {} such blocks.", blocks),
                    fmt::format("Ask about 1 to {}.", most)};
    }
    // Like the real runtime, this leaves no room for what the driver reserves in each block.
    const unsigned share = arch.shared_per_sm / static_cast<unsigned>(blocks) / 128 * 128;
    target_of(dynamic, "dynamicSmemSize") =
        std::min(left_for_dynamic(share, kernel), dynamic_limit_of(kernel, arch));
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
