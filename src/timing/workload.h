#pragma once

#include "timing/kernel_costs.h"
#include "timing/speeds.h"
#include "trace/demand.h"
#include "trace/traffic.h"

namespace dim3viz {

/// One launch as the model needs it, and how it lies on the GPU.
struct Workload {
  const sim::Program* program = nullptr;
  const KernelCosts* costs = nullptr;
  std::shared_ptr<const Demand> demand;  ///< Null if nothing ran.
  std::vector<Traffic> lines;
  bool sampled = false;
  std::size_t child_grids = 0;

  double instructions = 0;  ///< Of the blocks that ran, as `sim::Balance` counts them.
  double scale = 1;         ///< From what was counted to the whole launch.
  double blocks = 1;        ///< With those of child grids.
  double warps_per_block = 1;
  double places = 1;    ///< For blocks, on one SM.
  double resident = 1;  ///< The blocks that the busiest SM has at once.
  double waves = 1;     ///< How often it fills those places.
  double l1_bytes = 0;  ///< What their shared memory leaves.

  double runs(unsigned segment) const {
    return static_cast<double>(demand->segment_runs[segment]) * scale;
  }
  double warps() const { return blocks * warps_per_block; }
};

/// An amount for each of `Program::lines`.
using ByLine = std::vector<double>;

}  // namespace dim3viz
