#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// The mapping view: the data, with the launch laid over it.
Viewport mapping_view(Page& page, const Subject& subject);

}  // namespace dim3viz
