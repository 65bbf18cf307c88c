#pragma once

// Moving along a timeline. `viewport` is that of the figure on show.

#include "figure/figure.h"
#include "views/timeline/sight.h"

namespace dim3viz::timeline {

/// Shows this range, as far as it lies in the run.
void show_range(Scene& scene, const Subject& subject, TimeRange range);

/// Keeps the time at `x` where it is. It stops at one microsecond, and at the whole run.
void zoom_time(Scene& scene, const Subject& subject, const Viewport& viewport, double factor,
               float x);

/// Moves the spans to the right by this many units.
void pan_time(Scene& scene, const Subject& subject, const Viewport& viewport, float by);

/// Changes which threads and streams are shown, if not all of them fit.
void scroll_rows(Scene& scene, const Subject& subject, int by);

/// Shows the GPU's work or, if that is on show, the whole run.
void fit_time(Scene& scene);

/// Selects the next or the previous of the GPU's work, and brings it into sight.
void step_selection(Scene& scene, const Subject& subject, bool forward, bool to_launch);

/// The fields that open the selected launch in the view that can show most of it, if any.
FieldValues open_selection(const Subject& subject);

}  // namespace dim3viz::timeline
