#pragma once

// The user's own words on a figure.

#include "scene/words.h"
#include "views/parts/page.h"

namespace dim3viz {

void add_title_and_caption(Page& page, const Annotations& words);

/// Those whose targets the view drew inside `area`. They go over the picture, and hide its labels.
void add_callouts(Page& page, const std::vector<Callout>& callouts, const Box& area);

}  // namespace dim3viz
