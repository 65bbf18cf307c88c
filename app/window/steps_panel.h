#pragma once

#include "app/window/desk.h"

namespace dim3viz {

/// The volume or the photo that the kernel is run on, or else an offer to choose the other half.
void draw_pairing(Desk& desk);

/// How often the kernel is repeated, which buffers rotate, and the timeline's buttons.
void draw_steps_panel(Desk& desk);

}  // namespace dim3viz
