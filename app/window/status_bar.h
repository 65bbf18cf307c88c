#pragma once

#include "app/window/status.h"
#include "gpu/render_path.h"
#include "views/parts/style.h"

namespace dim3viz {

/// The latest news, from `corner` (its bottom left) to the right edge, until it is clicked away.
void draw_notice(Status& status, const Style& style, glm::vec2 corner);

float status_bar_height();

/// The render path and why it is in use, or that the picture waits for work; and the latest news.
/// Errors and long news stand above the bar, right of `left`, until they are clicked away.
void draw_status_bar(const PathChoice& choice, double paint_milliseconds, bool working,
                     const char* hints, Status& status, const Style& style, float left);

}  // namespace dim3viz
