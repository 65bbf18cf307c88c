#pragma once

// Stands in for the host code of a kernel that is run alone.

#include <map>

#include "guess/effort.h"

namespace dim3viz {

/// What is known about a launch before anything is guessed. Defaults suit `data`, or else the
/// launch.
struct LaunchRequest : TraceOptions {
  std::vector<std::string> arguments;  ///< `NAME=VALUE`
  std::vector<std::string> from_file;  ///< Those of `arguments` that were read from the source.
  Origin launch_origin = Origin::given;
  Effort effort;
  const sim::Device* earlier = nullptr;  ///< As in `Plan`.
  const RealLaunch* real = nullptr;      ///< It has all that `arguments` do not state.
  std::map<std::string, Held> held;      ///< By the names of the kernel's inputs.
  std::set<std::string> inherited;       ///< The inputs whose numbers are an earlier launch's.
  /// These replace the defaults of the same inputs, and not what `arguments` state.
  std::vector<Argument> suggested;

  Size3 data_size() const { return data ? data->size : max(launch.reach(), Size3(1)); }
};

/// A plan, and what came of it.
struct KernelPass : Plan {
  Trace trace;
  Effort effort;
  std::optional<Shortfall> shortfall;  ///< If only a sample ran.
  std::vector<sim::Fault> remarks;     ///< Notes on its speed.
  /// What a sequence calls each of `trace.state.buffers`: the parameter that it first was.
  std::vector<std::string> names;

  bool ran() const { return !trace.lines.empty(); }
};

/// Chooses all that the request leaves open, carries that plan out, and adds to its findings what
/// only the arguments can tell. Throws std::invalid_argument for a bad argument, sim::Unsupported,
/// and Cancelled.
KernelPass trace_kernel(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel,
                        const LaunchRequest& request, Progress& progress);

}  // namespace dim3viz
