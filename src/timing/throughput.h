#pragma once

// How long each unit of the GPU is busy with a launch, if the work is spread evenly.

#include "timing/caches.h"
#include "timing/estimate.h"

namespace dim3viz {

struct UnitLoads {
  /// For the units of an SM they are summed over all the SMs.
  std::array<ByLine, limiter_count> cycles;

  // Parts of those, which tell what to call the bound.
  double conflicts = 0;       ///< Of shared memory.
  double shared_atomics = 0;  ///< Likewise.
  double constant = 0;        ///< Of L1.
  std::map<Limiter, double> local;

  ByLine& operator[](Limiter limiter) { return cycles[static_cast<std::size_t>(limiter)]; }
};

/// It fills in all from `Limiter::issue` to `Limiter::atomics`.
UnitLoads unit_loads(const Workload& work, const Speeds& speeds,
                     const std::vector<ChannelFlow>& flows);

/// The cycles for which one request of the flow holds shared memory.
double atomic_cycles_in_shared(const ChannelFlow& flow, const CostedInstruction& atomic);

}  // namespace dim3viz
