#pragma once

#include "app/window/data_panel.h"
#include "figure/figure.h"
#include "subject/subject.h"

namespace dim3viz {

/// The controls for how the launch is shown.
class ViewPanel {
 public:
  void draw(Scene& scene, const Subject& subject, const Viewport& viewport, Status& status);

  void toggle_playing(Scene& scene, const Subject& subject);

  bool spinning = false;
  bool playing = false;

 private:
  void go_to_controls(Scene& scene, const Subject& subject, Status& status);

  DataPanel data_;
  std::string block_, thread_;
  std::optional<Thread> shown_selection_;
};

}  // namespace dim3viz
