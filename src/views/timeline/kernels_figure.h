#pragma once

#include "views/parts/page.h"
#include "views/timeline/sight.h"

namespace dim3viz::timeline {

/// For each account, a bar for each of the kernels that take most time, all on one scale.
void add_kernels(Page& page, const Sight& sight, bool clickable);

}  // namespace dim3viz::timeline
