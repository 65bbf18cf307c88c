#pragma once

#include "figure/figure.h"
#include "views/subject.h"

namespace dim3viz {

/// The figure of the scene's view, laid out for a picture of this many pixels.
Figure draw(const Subject& subject, glm::ivec2 pixels, TextSize text = TextSize::normal);

}  // namespace dim3viz
