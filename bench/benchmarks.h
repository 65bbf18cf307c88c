#pragma once

// Each prints a Markdown table. docs/performance.md has the method and the results.

#include <string>
#include <vector>

#include "gpu/render_path.h"

namespace dim3viz {

/// The time of a 3840 x 2160 frame by interop, beside the same frame copied through the host.
void benchmark_frames(const std::string& volume);

/// The frame rate of the whole 1280 x 720 window during a drag, its memory, and its cost when idle.
void benchmark_window(RenderPath renderer, const std::string& volume);

/// The frame rate of the window while it moves along a million events, at each zoom.
void benchmark_timeline(RenderPath renderer);

struct RayOptions {
  std::vector<std::string> files;
  unsigned generated = 1024;  ///< The side of the generated volume.
  unsigned views = 24;
  unsigned repeats = 9;
  bool blocks = false;
};

/// Our ray marcher against the usual one, and by the shape of its block.
void benchmark_rays(const RayOptions& options);

/// Our ray marcher on the CPU, for each width of vector, against VTK's.
void benchmark_cpu_rays(const std::string& file);

/// The 1920 x 1080 window while a stencil runs on the GPU for every frame, on a cube of this side.
void benchmark_live(unsigned side);

/// The time that a new threshold takes for the map of empty space, on the host and on the GPU.
void benchmark_maps(const std::vector<std::string>& files);

/// The time and the peak memory of loading a volume, at two sizes.
void benchmark_load();

/// The time and the peak memory of loading a PyTorch trace, at two sizes.
void benchmark_traces();

/// Of this process, so far.
long peak_megabytes();

}  // namespace dim3viz
