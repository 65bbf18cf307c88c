#pragma once

#include "app/window/status.h"
#include "subject/subject.h"

namespace dim3viz {

void timeline_controls(Scene& scene, const Subject& subject, Status& status);

}  // namespace dim3viz
