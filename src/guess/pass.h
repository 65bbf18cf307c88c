#pragma once

#include "guess/guess.h"

namespace dim3viz {

/// A plan, and what came of it.
struct KernelPass : Plan {
  Trace trace;
  bool hurried = false;  ///< As `LaunchRequest::hurry`.
  /// What a sequence calls each of `trace.state.buffers`: the parameter that it first was.
  std::vector<std::string> names;

  bool ran() const { return !trace.lines.empty(); }
};

/// Guesses a plan, carries it out, and adds advice about arguments to its findings. Throws
/// std::invalid_argument for a bad argument, sim::Unsupported, and Cancelled.
KernelPass trace_kernel(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel,
                        const LaunchRequest& request, Progress& progress);

}  // namespace dim3viz
