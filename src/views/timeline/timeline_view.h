#pragma once

#include "scene/fields.h"
#include "subject/subject.h"
#include "views/parts/page.h"
#include "views/timeline/timeline_settings.h"

namespace dim3viz {

extern const View timeline_view;

std::vector<Field> timeline_fields();

/// The program's name or, for a trace, its file's. The subject must have a recording.
std::string name_of_recording(const Subject& subject);

/// The viewport's projection takes a time, as x, to its place among the rows.
Viewport draw_timeline(Page& page, const Subject& subject);

}  // namespace dim3viz
