#pragma once

// The kernel view: what a user's kernel did, and the figures that follow from that.

#include "scene/animation.h"
#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

extern const View kernel_view;

std::vector<Field> kernel_fields();
std::vector<Field> array_fields();  ///< They are among those.
Viewport draw_kernel(Page& page, const Subject& subject);

/// Empty for a figure that has none.
Track kernel_track(const Subject& subject);

// Its figures. Each has a run in which at least the first launch ran.
void add_buffers(Page& page, const Subject& subject);
void add_dependence(Page& page, const Subject& subject);
void add_flow(Page& page, const Subject& subject);
void add_lanes_over_time(Page& page, const Subject& subject);
void add_roofline(Page& page, const Subject& subject);
void add_grids(Page& page, const Subject& subject);
void add_sweep(Page& page, const Subject& subject);
void add_time_bars(Page& page, const Subject& subject);
void add_variable(Page& page, const Subject& subject);  ///< In place of the buffers.

}  // namespace dim3viz
