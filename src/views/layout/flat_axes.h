#pragma once

#include "views/parts/page.h"

namespace dim3viz {

/// The room that the axes need to the left of the picture and above it.
glm::vec2 flat_axes_margin(const Lattice& lattice, const Launch& launch);

/// Axes along the top and left of the picture in `area`. They count slices, blocks or threads,
/// whichever suits the magnification.
void add_flat_axes(Page& page, const Lattice& lattice, const Launch& launch, const Box& area);

}  // namespace dim3viz
