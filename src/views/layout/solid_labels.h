#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// Writes on the faces of cubes, or failing that of blocks, that are large enough and in plain
/// sight. Returns the legend's note on what the numbers are.
std::string add_solid_labels(Page& page, const Subject& subject, const Solid& solid,
                             const Box& area);

}  // namespace dim3viz
