#pragma once

// The real GPUs that the program knows.

#include <span>
#include <string_view>

#include "launch/gpu_model.h"

namespace dim3viz {

/// A GPU's peak rates, whose sources are in docs/schedule.md.
struct Roof {
  std::string_view model;  ///< The variant that the rates are for.
  double gigabytes = 0;    ///< Each second, from its memory.
  /// Dense TFLOP/s, or 0 if it has no such unit.
  double single = 0, twice = 0, half = 0, tensor = 0;
  bool borrowed = false;  ///< It stands in for that of a GPU whose own is not known.
};

/// A GPU's nominal figures. A real one keeps a little of its memory for itself.
struct MemorySystem {
  unsigned gibibytes = 0;
  unsigned bus_bits = 0;
  double l2_mebibytes = 0;
};

std::span<const GpuModel> named_gpus();

/// The first named GPU of this architecture, or one with an assumed number of SMs.
GpuModel typical_gpu(const Arch& arch);

/// The GPU's own roof. Failing that, it borrows one from the model that its name holds, or from the
/// typical GPU of its architecture, or from the H100.
Roof roof_for(const GpuModel& gpu);

/// It is borrowed in the same way.
MemorySystem memory_system_of(const GpuModel& gpu);

/// The named GPU from which that is taken.
const GpuModel& named_gpu_like(const GpuModel& gpu);

/// In bytes.
std::uint64_t memory_of(const GpuModel& gpu);

}  // namespace dim3viz
