#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// Names the blocks in sight, if they are large enough.
void add_block_labels(Page& page, const Launch& launch, const Solid& solid, const Box& area);

/// Numbers the threads in sight. Returns the legend's note on that, or "" if they are too small.
std::string add_cube_labels(Page& page, const Subject& subject, const Solid& solid,
                            const Box& area);

}  // namespace dim3viz
