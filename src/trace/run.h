#pragma once

#include "trace/trace.h"

namespace dim3viz {

/// Launches the kernel on `trace.state` with the observers, and fills in the rest of `trace`.
///
/// If there are several workers and none wrote what another touched, the result is the one that a
/// single worker gets. If one did, or if a block could not finish, this returns false and the state
/// is spoilt. With one worker it always returns true.
bool run_observed(const sim::Program& program, const sim::Configuration& configuration,
                  const TraceOptions& options, Trace& trace, Progress& progress);

}  // namespace dim3viz
