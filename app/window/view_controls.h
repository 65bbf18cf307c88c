#pragma once

#include "app/window/status.h"
#include "subject/subject.h"

namespace dim3viz {

/// The controls of the scene's view: a widget for each of its fields, unless it has a panel of its
/// own.
void view_controls(Scene& scene, const Subject& subject, Status& status);

}  // namespace dim3viz
