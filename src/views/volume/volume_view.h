#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// The volume view: the data ray-marched, with the launch that works on it drawn over it.
extern const View volume_view;

std::vector<Field> volume_fields();
Viewport draw_volume(Page& page, const Subject& subject);

}  // namespace dim3viz
