#pragma once

#include "app/window/status.h"
#include "display/live_picture.h"
#include "subject/subject.h"

namespace dim3viz {

/// The controls for how a volume is drawn.
void volume_controls(Scene& scene, const Subject& subject, Status& status);

/// The block of the kernel that draws the volume, and what that kernel took.
void ray_marcher_controls(Scene& scene, const LivePicture& picture);

}  // namespace dim3viz
