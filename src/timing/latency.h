#pragma once

// How long a block would take if nothing else on the GPU got in its way.

#include "timing/caches.h"

namespace dim3viz {

struct BlockLatency {
  ByLine cycles;         ///< Of a typical block, by the line that it waits for.
  double on_memory = 0;  ///< The part of those that is spent waiting for global memory.
  bool has_barriers = false;
};

BlockLatency block_latency(const Workload& work, const Speeds& speeds,
                           const std::vector<ChannelFlow>& flows);

}  // namespace dim3viz
