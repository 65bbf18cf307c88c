#pragma once

// The controls for the GPU that is modelled.

#include <functional>

#include "app/window/status.h"
#include "scene/scene.h"

namespace dim3viz {

/// A kernel's registers and shared memory. `before_each` can move to the next cell of a table.
void resource_sliders(Scene& scene, const std::function<void()>& before_each = [] {});

/// The GPU whose limits apply, and what the kernel asks of it.
void gpu_controls(Scene& scene, Status& status);

}  // namespace dim3viz
