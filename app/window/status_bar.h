#pragma once

#include "app/window/desk.h"
#include "views/parts/style.h"

namespace dim3viz {

/// The latest news, over the bottom of the figure, until it is clicked away.
void draw_notice(Status& status, const Style& style, const Box& figure);

float status_bar_height();

/// Work that is under way, the latest news or hints; and what draws the picture. Errors and long
/// news become a notice.
void draw_status_bar(Desk& desk, const Box& figure);

}  // namespace dim3viz
