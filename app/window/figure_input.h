#pragma once

#include "figure/figure.h"
#include "subject/subject.h"

namespace dim3viz {

/// The mouse over the figure, which fills the current ImGui window: pan, orbit, zoom, hover and
/// click. Returns the element under it, where the figure itself explains those.
std::optional<Size3> handle_figure_input(Scene& scene, const Subject& subject,
                                         const Figure& figure);

}  // namespace dim3viz
