#pragma once

#include "launch/gpu_model.h"
#include "subject/stock.h"

namespace dim3viz {

/// The first GPU of this machine, if it has one.
std::optional<GpuModel> present_gpu();

/// Puts the views' questions to that GPU.
Hardware present_hardware();

}  // namespace dim3viz
