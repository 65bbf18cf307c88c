#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// A photo as a kernel has left it, under its blocks; and beside it the selected block, magnified.
Viewport add_photo_result(Page& page, const Subject& subject);

}  // namespace dim3viz
