#pragma once

#include "app/window/desk.h"

namespace dim3viz {

/// The row of buttons under the figure while a lesson is open. It takes its height from the bottom
/// of `room`, and returns the rest.
Box draw_lesson_bar(Desk& desk, const Box& room);

}  // namespace dim3viz
