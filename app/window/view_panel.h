#pragma once

#include "app/window/status.h"
#include "figure/figure.h"
#include "views/subject.h"

namespace dim3viz {

/// The controls for how the launch is shown.
class ViewPanel {
 public:
  void draw(Scene& scene, const Subject& subject, const Viewport& viewport, Status& status);

  bool spinning = false;

 private:
  void go_to_controls(Scene& scene, const Subject& subject, Status& status);

  std::string block_, thread_;
  std::optional<Thread> shown_selection_;
};

/// The GPU whose limits apply, and what the kernel asks of it.
void limit_controls(Scene& scene, Status& status);

}  // namespace dim3viz
