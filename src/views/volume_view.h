#pragma once

#include "figure/figure.h"
#include "views/subject.h"

namespace dim3viz {

/// The volume view: the data ray-marched, with the launch that works on it drawn over it.
Figure volume_view(const Subject& subject, glm::vec2 size);

}  // namespace dim3viz
