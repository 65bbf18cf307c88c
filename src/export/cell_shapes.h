#pragma once

// The cells of a primitive that show inside `clip`, as shapes from back to front. Each is empty if
// there would be more than a drawing holds.

#include "export/drawing.h"

namespace dim3viz {

using Shapes = std::optional<std::vector<Shape>>;

Shapes cell_shapes(const Mosaic& mosaic, const Box& clip);
Shapes cell_shapes(const Lattice& lattice, const Box& clip);
Shapes cell_shapes(const Solid& solid, const Box& clip);

}  // namespace dim3viz
