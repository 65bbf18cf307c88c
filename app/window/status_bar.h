#pragma once

#include "app/window/status.h"
#include "gpu/render_path.h"
#include "views/style.h"

namespace dim3viz {

float status_bar_height();

/// The render path and why it is in use, along the bottom of the window.
void draw_status_bar(const PathChoice& choice, double paint_milliseconds);

/// The latest news, just above the bar and right of `left`, until it is clicked away.
void draw_news(Status& status, const Style& style, float left);

}  // namespace dim3viz
