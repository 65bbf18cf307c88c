#pragma once

#include <functional>

#include "guess/plan.h"
#include "sim/tensor_map.h"

namespace dim3viz {

/// For a `CUtensorMap`, whose value is a buffer's with options after it:
/// `128x64:random:half:box=64x32:swizzle=128`. `load` adds that buffer to `state`, and the map is
/// written to `parameter`. Throws std::invalid_argument.
void load_tensor_map(DeviceState& state, const Argument& argument, std::span<std::byte> parameter,
                     const std::function<void(const Argument&)>& load);

ptx::Element element_of(const sim::TensorMap& map);

}  // namespace dim3viz
