#pragma once

// Questions for the real GPU. They throw std::runtime_error, saying why, if it cannot answer.

#include "gpu/devices.h"
#include "launch/gpu_model.h"
#include "launch/schedule.h"

namespace dim3viz {

GpuModel model_of(const Device& device);

/// Runs a kernel of the launch's shape, for at most about 20 ms.
Timeline measure_launch(const Device& device, const Launch& launch);

/// The pitch that `cudaMallocPitch` returns.
std::uint64_t allocated_pitch(const Device& device, std::uint64_t row_bytes);

}  // namespace dim3viz
