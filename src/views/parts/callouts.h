#pragma once

#include "scene/words.h"
#include "views/parts/page.h"

namespace dim3viz {

/// Rings the targets that the view drew inside `picture`, and leads from each to a label in the
/// free space of `area`. Labels that find none ask the page for room, and meanwhile cover what they
/// must.
void add_callouts(Page& page, const std::vector<Callout>& callouts, const Box& picture,
                  const Box& area);

}  // namespace dim3viz
