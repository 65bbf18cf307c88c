#pragma once

#include "launch/gpu_model.h"

namespace dim3viz {

/// The figures of a GPU that differ from one to another. docs/timing.md says where they come from.
struct Speeds {
  double sms = 1;
  double cycles_per_microsecond = 0;

  // What one SM does in a cycle.
  double issue = 4;  ///< Instructions of warps, as are the next four.
  double singles = 0, logic = 0, doubles = 0, special = 0;
  double tensor = 0;      ///< Floating-point operations.
  double wavefronts = 1;  ///< Of L1 and shared memory together.

  double arithmetic_latency = 4;  ///< In cycles.
  double l1_and_shared_bytes = 0, l2_bytes = 0;

  // Bytes in a microsecond.
  double l2 = 0, dram = 0, pinned = 0, pageable = 0;
};

/// A GPU that is not in the table is like the typical one of its architecture, with memory in
/// proportion to its SMs.
Speeds speeds_of(const GpuModel& gpu);

}  // namespace dim3viz
