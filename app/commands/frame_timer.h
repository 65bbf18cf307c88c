#pragma once

#include "subject/frame_times.h"

namespace dim3viz {

/// Paints the first screen over and over on each render path that works, for about a second in all.
/// It opens a window of its own, so it needs a process that has none.
FrameTimes time_frames();

}  // namespace dim3viz
