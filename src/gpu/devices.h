#pragma once

#include <string>
#include <vector>

#include "launch/dim3.h"

namespace dim3viz {

/// A GPU and its limits, as its driver reports them.
struct Device {
  int ordinal = 0;
  std::string name;
  int capability = 0;  ///< 90 for 9.0.
  int multiprocessors = 0;
  std::size_t memory = 0;
  Dim3 max_grid{0};
  Dim3 max_block{0};
  int threads_per_block = 0;
  int regs_per_block = 0;
  std::size_t shared_per_block = 0;
  std::size_t shared_with_opt_in = 0;
};

/// At least one. Throws DeviceFailure, saying why there is none and what would help.
std::vector<Device> list_devices();

/// Makes the device current on this thread, and makes sure that our kernels run on it.
void use_device(const Device& device);

/// The device that draws the current OpenGL context. Throws DeviceFailure if CUDA has none such.
Device device_of_gl_context();

}  // namespace dim3viz
