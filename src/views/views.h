#pragma once

#include "figure/figure.h"
#include "subject/subject.h"

namespace dim3viz {

/// The figure of the scene's view, laid out for a picture of this many pixels. `hovered` is the
/// element under the mouse, which is explained in place of the scene's.
Figure draw(const Subject& subject, glm::ivec2 pixels, TextSize text = TextSize::normal,
            const std::optional<Size3>& hovered = std::nullopt);

}  // namespace dim3viz
