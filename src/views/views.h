#pragma once

#include "figure/figure.h"
#include "scene/animation.h"
#include "subject/subject.h"

namespace dim3viz {

/// The figure of the scene's view, laid out for a picture of this many pixels. `hovered` is the
/// element under the mouse, which is explained in place of the scene's.
Figure draw(const Subject& subject, glm::ivec2 pixels, TextSize text = TextSize::normal,
            const std::optional<Size3>& hovered = std::nullopt);

/// The figure's own timeline, which is empty if it has none.
Track track_of(const Subject& subject);

}  // namespace dim3viz
