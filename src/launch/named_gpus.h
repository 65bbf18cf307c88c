#pragma once

// The real GPUs that the program knows.

#include <span>
#include <string_view>

#include "launch/gpu_model.h"

namespace dim3viz {

/// A GPU's peak rates, as NVIDIA's data sheets give them.
struct Roof {
  std::string_view model;  ///< The variant that the rates are for.
  double gigabytes = 0;    ///< Each second, from its memory.
  /// Dense TFLOP/s, or 0 if it has no such unit.
  double single = 0, twice = 0, half = 0, tensor = 0;
};

std::span<const GpuModel> named_gpus();

/// The first named GPU of this architecture, or one with an assumed number of SMs.
GpuModel typical_gpu(const Arch& arch);

/// The GPU's own roof, or else that of the typical GPU of its architecture, or else the H100's.
Roof roof_for(const GpuModel& gpu);

}  // namespace dim3viz
