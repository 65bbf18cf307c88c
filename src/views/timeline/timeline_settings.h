#pragma once

#include "scene/scene.h"
#include "timing/pipeline.h"

namespace dim3viz {

enum class TimelineFigure : std::uint8_t { rows, graph, kernels };

/// The part of a scene that only the timeline view reads. Its zoom and its selection belong to one
/// recording, so they are in `ProgramSettings`.
struct TimelineSettings {
  enum class Times : std::uint8_t { both, modelled, measured };

  TimelineFigure figure = TimelineFigure::rows;
  Times times = Times::both;
  bool critical_path = true, arrows = true;
  unsigned first_row = 1;  ///< Among the threads and streams, if not all of them fit.
  Pipeline pipeline;       ///< It is shown if the scene names no program.

  bool operator==(const TimelineSettings&) const = default;
};

inline TimelineSettings& timeline_of(Scene& scene) { return scene.own.of<TimelineSettings>(); }
inline const TimelineSettings& timeline_of(const Scene& scene) {
  return scene.own.of<TimelineSettings>();
}

/// The pipeline has only its rows.
inline TimelineFigure timeline_figure(const Scene& scene) {
  return has_program(scene) ? timeline_of(scene).figure : TimelineFigure::rows;
}

/// Stands for `--range all`.
inline constexpr TimeRange whole_run{-1e300, 1e300};

}  // namespace dim3viz
