#pragma once

#include "views/mapping/sheet_window.h"
#include "views/mapping/territory.h"
#include "views/parts/page.h"

namespace dim3viz {

/// Draws the elements in sight, the borders between their blocks, and their labels. All of
/// `focus`'s elements are outlined. Returns the legend's note on what the labels are.
std::string add_cells(Page& page, const Subject& subject, const Territory& territory,
                      const SheetWindow& window, const std::optional<Thread>& focus);

}  // namespace dim3viz
