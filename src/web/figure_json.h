#pragma once

#include <set>

#include "workspace/exporting.h"

namespace dim3viz::web {

/// Is told the part of the work that is done, and may throw `Cancelled`.
using ReportDone = std::function<void(double)>;

struct FigureJob {
  ExportSettings settings;
  unsigned most_frames = Animation::most_frames;  ///< For the timeline, at all sliders' values.
  bool is_answer = false;  ///< A question is about the scene, so sliders start at its own values.
};

struct FigureJson {
  std::string text;  ///< A `FigureData` of assets/web/picture.js.

  std::set<std::string> notices;
};

/// Draws the subject at every position of its sliders and its timeline.
FigureJson figure_json(const Subject& subject, const FigureJob& job, BandPainter& painter,
                       const ReportDone& report);

}  // namespace dim3viz::web
