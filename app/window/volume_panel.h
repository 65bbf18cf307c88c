#pragma once

#include "app/window/status.h"
#include "views/subject.h"

namespace dim3viz {

/// The controls for how a volume is drawn.
void volume_controls(Scene& scene, const Subject& subject, Status& status);

}  // namespace dim3viz
