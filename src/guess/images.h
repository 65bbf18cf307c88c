#pragma once

#include <functional>

#include "guess/plan.h"

namespace dim3viz {

/// For a texture or a surface, whose value is a buffer's with options after it:
/// `64x64:random:uchar4:linear:wrap:normalised`. `load` adds that buffer to `state`.
/// Throws std::invalid_argument.
void load_image(DeviceState& state, const Argument& argument,
                const std::function<void(const Argument&)>& load);

}  // namespace dim3viz
