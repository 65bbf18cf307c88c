#pragma once

#include "base/progress.h"
#include "sim/program.h"
#include "trace/arguments.h"

namespace dim3viz {

/// A buffer that a parameter points to, or a `__device__` or `__constant__` variable.
struct Buffer {
  ptx::Input input;
  Size3 size{1};  ///< In elements.
  unsigned region = 0;
};

/// Where a parameter points: several may share a buffer, and one may start inside it.
struct Pointer {
  ptx::Input input;
  unsigned region = 0;
  std::uint64_t start = 0;  ///< In bytes.
};

/// The device's memory for one launch.
struct DeviceState {
  sim::Memory memory;
  std::vector<Buffer> buffers;
  std::vector<Pointer> pointers;
};

/// As it is before the kernel runs. Throws std::invalid_argument, naming the argument at fault.
DeviceState load_arguments(const sim::Program& program, const std::vector<Argument>& arguments,
                           unsigned dynamic_shared, Progress& progress);

}  // namespace dim3viz
