#pragma once

#include "views/mapping/sheet_window.h"
#include "views/parts/page.h"

namespace dim3viz {

/// The room that the axes need to the left of the sheet and above it.
glm::vec2 sheet_axes_margin(const Sheet& sheet);

/// Element indices along the top and left, at the starts of tiles where those are far enough apart,
/// and the slices' names.
void add_sheet_axes(Page& page, const SheetWindow& window, Size3 tile);

}  // namespace dim3viz
