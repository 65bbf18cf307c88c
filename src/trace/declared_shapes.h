#pragma once

#include "ptx/kernel.h"
#include "sim/memory.h"

namespace dim3viz {

/// Lets faults name the elements of the kernel's arrays as they are declared, such as `tile[1][2]`.
inline void declare_shapes(const ptx::Kernel& kernel, sim::Memory& memory) {
  memory.shapes.clear();
  for (const auto* inputs : {&kernel.inputs, &kernel.shared}) {
    for (const ptx::Input& input : *inputs) {
      if (input.kind == ptx::Input::variable && input.extents.size() > 1)
        memory.shapes[input.name] = {input.element.size, input.extents};
    }
  }
}

}  // namespace dim3viz
