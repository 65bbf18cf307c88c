#pragma once

// Where the cubes of a launch are, and which of them are cut away.

#include "figure/solid.h"
#include "subject/subject.h"

namespace dim3viz {

/// It has no camera or colours yet.
Solid arrange_solid(const Subject& subject);

Bounds kept_bounds(const Solid& solid);

/// Cuts as the camera says or, when it follows the selection, just enough to lay that bare.
/// Returns the fractions that were cut.
glm::dvec3 cut_away(Solid& solid, const Subject& subject);

/// Gives the solid its camera, and adjusts it to what that can resolve.
void look_at(Solid& solid, const Projection& projection);

/// The cells from `first` to `last` of one block, alone.
Solid part_of(Solid solid, Dim3 block, Dim3 first, Dim3 last);

Bounds whole_block(const Solid& solid, Dim3 block);

/// The middle of the box's side that is square to the axis `face`, and turned to the camera.
glm::dvec3 face_centre(const Solid& solid, const Bounds& box, int face);

}  // namespace dim3viz
