#pragma once

#include "views/timeline/card.h"

namespace dim3viz::timeline {

/// The rows of each account on one axis, with their legend, and under them a graph if there is one
/// and room for it. Only a pair that is `lettered` is marked as A and B.
Viewport add_rows(Page& page, const Scene& scene, const std::shared_ptr<const Sight>& sight,
                  const Explanation& explanation, bool lettered, bool clickable);

}  // namespace dim3viz::timeline
