#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// The volume view: the data ray-marched, with the launch that works on it drawn over it.
Viewport volume_view(Page& page, const Subject& subject);

}  // namespace dim3viz
