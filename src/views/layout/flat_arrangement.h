#pragma once

#include "figure/lattice.h"

namespace dim3viz {

/// Sets a launch out on a page: z-slices side by side, long lines wrapped. The result has its
/// folds and levels, but no camera or colours. It depends on nothing else, so that a position in it
/// means the same in the window and in an export. `as_strip` keeps a 1D grid long and low, to leave
/// room under it.
Lattice arrange_flat(const Launch& launch, bool with_unused_lanes, bool as_strip = false);

}  // namespace dim3viz
