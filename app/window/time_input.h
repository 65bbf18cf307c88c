#pragma once

#include "app/window/placement.h"
#include "figure/figure.h"
#include "subject/subject.h"

namespace dim3viz {

/// The mouse over a timeline, which must be the last item.
void handle_time_input(Scene& scene, const Subject& subject, const Figure& figure,
                       const Placement& placement);

}  // namespace dim3viz
