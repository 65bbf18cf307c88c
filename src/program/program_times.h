#pragma once

// What a finished run is told about time.

#include "recording/recording.h"

namespace dim3viz {

/// Calls each copy and memset after its buffers: "h_x to d_x".
void name_transfers(Activity& activity, const Recording& recording);

/// A note for a program that launches kernels and reads one of the host's clocks, which can only
/// time the simulation.
std::optional<Finding> host_clock_note(const Recording& recording);

}  // namespace dim3viz
