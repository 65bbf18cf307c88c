#pragma once

#include "views/timeline/row_layout.h"

namespace dim3viz::timeline {

/// What the axis takes under the last panel.
inline constexpr float axis_height = 40;

/// Times under the last panel, with lines through all of them. If a part of the run is in sight, a
/// bar under the times shows which.
void add_axis(Page& page, const Sight& sight, const std::vector<Panel>& panels, bool clickable);

}  // namespace dim3viz::timeline
