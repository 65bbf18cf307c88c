#pragma once

#include "app/window/status.h"
#include "subject/subject.h"

namespace dim3viz {

/// Which file and kernel, its template arguments and macros, and a control for each argument.
void source_controls(Scene& scene, const Subject& subject, Status& status);

/// What the kernel view draws of the run.
void trace_controls(Scene& scene, const Subject& subject, Status& status);

/// Moves the timeline a step, or to the next barrier, either way.
void step_timeline(Scene& scene, const Subject& subject, bool forward, bool to_barrier);
void timeline_buttons(Scene& scene, const Subject& subject);

}  // namespace dim3viz
