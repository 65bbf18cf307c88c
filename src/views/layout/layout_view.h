#pragma once

// The layout view: grid, blocks, warps and threads.

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

extern const View layout_view;

std::vector<Field> layout_fields();
Viewport draw_layout(Page& page, const Subject& subject);

/// What the flat or the 3D picture leaves for the legend to say.
struct LayoutPicture {
  Viewport viewport;
  Colouring colouring;
  std::string note;
};

LayoutPicture add_flat_layout(Page& page, const Subject& subject);
LayoutPicture add_solid_layout(Page& page, const Subject& subject);

/// The colour of an unused lane: an outline when flat, a pale cube in 3D.
Colour unused_lane_colour(const Style& style, bool solid);

}  // namespace dim3viz
