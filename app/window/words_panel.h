#pragma once

#include "app/window/status.h"
#include "subject/subject.h"

namespace dim3viz {

/// The controls for the title, the caption, the callouts and the figure beside this one.
void words_controls(Scene& scene, const Subject& subject, Status& status);

}  // namespace dim3viz
