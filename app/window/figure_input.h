#pragma once

#include "app/window/placement.h"
#include "figure/figure.h"
#include "subject/subject.h"

namespace dim3viz {

/// The mouse over the figure, which is the item just drawn: pan, orbit, zoom, hover and
/// click. Returns the element under it, where the figure itself explains those.
std::optional<Size3> handle_figure_input(Scene& scene, const Subject& subject, const Figure& figure,
                                         const Placement& placement);

/// Frames the whole model, or a timeline's work.
void fit_everything(Scene& scene);

}  // namespace dim3viz
