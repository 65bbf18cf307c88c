#pragma once

#include "app/window/status.h"
#include "figure/geometry.h"
#include "workspace/workspace.h"

namespace dim3viz {

/// The controls for a whole program. Nothing else in the window asks for host code to be run.
class ProgramPanel {
 public:
  /// Whether the program on show has source files, and the user has run them or is offered that.
  static bool can_run(const Subject& subject);

  /// With the arguments and options that are typed in the panel.
  void run(Workspace& workspace, Status& status);

  /// Run or Stop, and what the program is run with.
  void draw_run_controls(Workspace& workspace, Status& status);

  /// What the program printed.
  void draw_results(const Subject& subject);

  /// Over the figure, while the program has not run: the choice between running it and tracing one
  /// of its kernels.
  void draw_offer(Workspace& workspace, Status& status, const Box& figure);

  /// Takes what is typed in the panel from the scene, if that has other files than before.
  void follow(const Scene& scene);

 private:
  void draw_progress(Workspace& workspace) const;
  void draw_output();

  std::vector<std::string> files_;
  std::string arguments_, options_;
  std::shared_ptr<const Recording> listed_;
  std::vector<std::string_view> output_;  ///< The lines of `listed_`.
};

/// In the program view, the buttons that open the step's launch. In the views of that launch, the
/// way back.
void launch_buttons(Scene& scene, const Subject& subject);

/// Goes from the program view to the kernel view of its latest launch, or back. The subject has a
/// recording.
void cross_over(Scene& scene, const Subject& subject);

}  // namespace dim3viz
