#pragma once

// Each prints a Markdown table. docs/performance.md has the method and the results.

#include <string>

#include "gpu/render_path.h"

namespace dim3viz {

/// The time of a 3840 x 2160 frame by interop, beside the same frame copied through the host.
void benchmark_frames(const std::string& volume);

/// The frame rate of the whole 1280 x 720 window during a drag, its memory, and its cost when idle.
void benchmark_window(RenderPath renderer, const std::string& volume);

}  // namespace dim3viz
