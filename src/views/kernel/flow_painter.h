#pragma once

// The arrays after each stage as rows, with arrows from what was read to what was written.

#include "subject/kernel_run.h"
#include "subject/subject.h"
#include "views/parts/legend.h"

namespace dim3viz {

/// The label over a cell, for a chart that has only scattered elements of its arrays.
using IndexNamer = std::function<std::string(unsigned array, std::uint64_t index)>;

/// In what remains of the page, down to the row at `position`. `namer` may be null.
void paint_flow(Page& page, const Subject& subject, const FlowChart& chart, unsigned position,
                const IndexNamer& namer, Legend& legend);

}  // namespace dim3viz
