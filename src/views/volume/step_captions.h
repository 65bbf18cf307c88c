#pragma once

// The words around the result of a kernel's steps.

#include "scene/animation.h"
#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// From the input to the last step. It is empty if the subject has no result.
Track steps_track(const Subject& subject);

/// The heading along the top, and along the bottom the timeline and who wrote the chosen point.
void add_step_captions(Page& page, const Subject& subject);

}  // namespace dim3viz
