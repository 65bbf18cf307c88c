#pragma once

#include "guess/real_launch.h"
#include "trace/trace.h"

namespace dim3viz {

/// One launch, with nothing left to choose. It gives the same trace every time.
struct Plan {
  std::shared_ptr<const sim::Module> module;
  const ptx::Kernel* kernel = nullptr;
  const sim::Program* program = nullptr;
  /// The device as earlier launches have left it, which must outlive the plan. Null for a new one.
  const sim::Device* earlier = nullptr;
  TraceOptions options;
  std::vector<Argument> arguments;
  Origin launch_origin = Origin::given;
  const RealLaunch* real = nullptr;  ///< If it replays one, whose device is then `earlier`.
  /// For a later step of a repeated launch, the state that it starts from in place of `arguments`.
  std::shared_ptr<const DeviceState> resumed;
};

/// The state just before the launch. Throws std::invalid_argument, naming the argument at fault.
DeviceState load_arguments(const Plan& plan, Progress& progress);

/// Throws as `load_arguments` and `trace_launch` do.
inline Trace carry_out(const Plan& plan, Progress& progress) {
  return trace_launch(
      *plan.program, [&] { return load_arguments(plan, progress); }, plan.options, progress);
}

}  // namespace dim3viz
