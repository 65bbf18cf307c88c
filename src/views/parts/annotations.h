#pragma once

// The user's own words above and below a figure.

#include "scene/words.h"
#include "views/parts/page.h"

namespace dim3viz {

void add_title_and_caption(Page& page, const Annotations& words);

}  // namespace dim3viz
