#pragma once

#include "scene/scene.h"

namespace dim3viz {

/// The row of buttons that chooses the view.
void draw_view_tabs(Scene& scene);

}  // namespace dim3viz
