#pragma once

#include "app/window/data_panel.h"
#include "app/window/file_chooser.h"
#include "app/window/session.h"
#include "figure/figure.h"

namespace dim3viz {

/// The controls for how the launch is shown.
class ViewPanel {
 public:
  void draw(Session& session, const Viewport& viewport, FileChooser& files);

 private:
  void go_to_controls(Session& session);

  DataPanel data_;
  std::string block_, thread_;
  std::optional<Thread> shown_selection_;
};

}  // namespace dim3viz
