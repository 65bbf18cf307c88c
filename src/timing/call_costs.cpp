#include "timing/call_costs.h"

#include <utility>

namespace dim3viz::timed {

double call_cost(std::string_view call) {
  // The first entry that a name starts with counts.
  static constexpr std::pair<std::string_view, double> costs[] = {{"cudaLaunchHostFunc", 2.5},
                                                                  {"cudaStreamAddCallback", 2.5},
                                                                  {"cudaLaunch", 3.7},
                                                                  {"cudaMemcpy", 1.8},
                                                                  {"cudaMemset", 1.1},
                                                                  {"cudaEventRecord", 1.2},
                                                                  {"cudaStreamWaitEvent", 0.2},
                                                                  {"cudaEventSynchronize", 0.3},
                                                                  {"cudaStreamSynchronize", 0.3},
                                                                  {"cudaDeviceSynchronize", 0.5},
                                                                  {"cudaGraphLaunch", 1.8},
                                                                  {"cudaGraphInstantiate", 4},
                                                                  {"cudaStreamCreate", 4},
                                                                  {"cudaMalloc", 2},
                                                                  {"cudaHostAlloc", 2},
                                                                  {"cudaHostRegister", 2},
                                                                  {"cudaHostUnregister", 2},
                                                                  {"cudaFree", 2}};
  for (const auto& [start, cost] : costs) {
    if (call.starts_with(start)) return cost;
  }
  return 0;
}

double memory_cost(std::uint64_t bytes, bool pinned, bool frees) {
  // Small allocations share pages that the driver has already.
  constexpr std::uint64_t largest_shared = 1U << 20U;
  constexpr double mapping = 50, pinned_per_microsecond = 2300, unpinned_per_microsecond = 8800;
  if (bytes <= largest_shared) return 0;
  if (!pinned) return mapping;
  return static_cast<double>(bytes) / (frees ? unpinned_per_microsecond : pinned_per_microsecond);
}

}  // namespace dim3viz::timed
