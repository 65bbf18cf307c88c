#pragma once

// The layout view: grid, blocks, warps and threads.

#include "subject/subject.h"
#include "views/parts/colours.h"

namespace dim3viz {

struct LayoutSettings {
  bool enlarge = false;

  bool operator==(const LayoutSettings&) const = default;
};

extern const View layout_view;

std::vector<Field> layout_fields();
Viewport draw_layout(Page& page, const Subject& subject);

/// What the flat or the 3D picture leaves for the legend to say.
struct LayoutPicture {
  Viewport viewport;
  Colouring colouring;
  std::string note;
  std::string ghosts;      ///< What has become of the threads that would hide a target.
  bool same_scale = true;  ///< As the figure beside it.
};

/// Axes that count threads would then only repeat their labels.
inline bool shows_thread_indices(const LayoutPicture& picture) {
  return picture.note.find("threadIdx") != std::string::npos;
}

LayoutPicture add_flat_layout(Page& page, const Subject& subject);
LayoutPicture add_solid_layout(Page& page, const Subject& subject);

/// The scene's colours, or coarser ones if the grid is too fine for them. Beside an enlarged block,
/// which has the scene's, such a grid is plain.
Colouring grid_colouring(const Page& page, const Subject& subject, const Grain& grain);

/// The colour of an unused lane: an outline when flat, a pale cube in 3D.
Colour unused_lane_colour(const Style& style, bool solid);

}  // namespace dim3viz
