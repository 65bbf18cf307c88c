#pragma once

#include "scene/animation.h"
#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

extern const View program_view;

/// One step of a whole program: its source beside the host's and the device's memory.
Viewport draw_program(Page& page, const Subject& subject);

Track program_track(const Subject& subject);

}  // namespace dim3viz
