#pragma once

#include "views/latency/sm_case.h"
#include "views/parts/page.h"

namespace dim3viz {

/// The share of issue slots that are used, against the resident warps. `used` is the case's own.
void add_slot_curve(Page& page, const SmCase& sm, double used, const Box& area);

}  // namespace dim3viz
