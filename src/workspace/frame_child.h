#pragma once

// The frames are timed by another copy of the program. GLFW makes windows only on the main thread,
// and this way neither a window's frame loop nor its GPU context is disturbed.

#include <filesystem>
#include <memory>

#include "subject/frame_times.h"

namespace dim3viz {

/// The hidden command. It is given the file in which to leave its answer.
inline constexpr const char* frame_child_command = "time-frames";

/// Throws std::runtime_error.
std::shared_ptr<const FrameTimes> time_frames_in_child();

}  // namespace dim3viz
