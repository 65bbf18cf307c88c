#pragma once

// Times on the GPU that is present, in microseconds. Each is the median of several runs between
// two events, less what the events take with nothing between them.

#include "compile/compile.h"
#include "guess/plan.h"
#include "recording/activity.h"

namespace dim3viz {

/// Straight after a launch like it. The kernel must not need its outputs to be reset.
double measure_launch(const Compiled& code, const Plan& plan);

double measure_copy(timed::Direction direction, std::uint64_t bytes, bool pageable);
double measure_memset(std::uint64_t bytes);

}  // namespace dim3viz
