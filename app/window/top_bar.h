#pragma once

#include "app/window/desk.h"

namespace dim3viz {

/// The menus and, under them, the views' tabs with Export and Present. It takes its height from the
/// top of `room`, and returns the rest.
Box draw_top_bar(Desk& desk, const Box& room);

}  // namespace dim3viz
