#pragma once

#include "ptx/kernel.h"
#include "sim/device.h"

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

/// A device that is set up for one launch, and what the kernel calls the parts of its memory.
struct DeviceState {
  sim::Device device;
  std::vector<std::byte> parameters;
  std::vector<Buffer> buffers;
  std::vector<Pointer> pointers;
};

}  // namespace dim3viz
