#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// A bar for each shape of block that the GPU has run, with its time and its bandwidth.
void add_live_chart(Page& page, const Subject& subject, const Box& area);

}  // namespace dim3viz
