#pragma once

// Launches one after another on one device. Each keeps the device as it left it, and the next
// starts from a copy.

#include "guess/pass.h"
#include "launch/call.h"

namespace dim3viz {

/// Adds recorders to a launch's options, before it runs.
using Equip = std::function<void(const ptx::Kernel&, TraceOptions&)>;

/// Runs `kernel`, then each of `later` for as long as the one before ran to its end. They are among
/// `kernels`, which are the module's. Throws as `trace_kernel` does.
std::vector<KernelPass> trace_sequence(std::shared_ptr<const sim::Module> module,
                                       const std::vector<ptx::Kernel>& kernels,
                                       const ptx::Kernel& kernel, LaunchRequest request,
                                       const std::vector<Call>& later, const Equip& equip,
                                       Progress& progress);

/// Runs one more. What `call` leaves out is as in the launches before it. The result refers to the
/// last of those, which must stay where it is.
KernelPass trace_after(const std::vector<ptx::Kernel>& kernels, std::span<const KernelPass> earlier,
                       const Call& call, bool all_blocks, const Equip& equip, Progress& progress);

/// A buffer as a sequence has left it.
struct HeldBuffer {
  const Buffer* buffer = nullptr;  ///< As the last launch that names it has it.
  std::span<std::byte> bytes;
};

std::map<std::string, HeldBuffer> final_buffers(std::span<const KernelPass> passes);

}  // namespace dim3viz
