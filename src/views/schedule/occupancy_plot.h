#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// Occupancy against the block's size or, beside a launch that differs only in its registers or its
/// shared memory, against those.
void add_occupancy_plot(Page& page, const Launch& launch, const Arch& arch, const Box& area);

}  // namespace dim3viz
