#pragma once

#include "recording/recording.h"

namespace dim3viz {

/// Sets `Span::recorded` in the real run of a simulated program. Launches are alike if their
/// kernels, grids and blocks are, copies and memsets if their sizes are, and calls if their names
/// are. Those that are alike are paired in order, but only if both runs have equally many.
void match_recorded_events(const Recording& simulated, Activity& measured);

}  // namespace dim3viz
