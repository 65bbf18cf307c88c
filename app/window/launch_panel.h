#pragma once

#include "app/window/status.h"
#include "subject/subject.h"

namespace dim3viz {

/// The six sliders, and the code that they amount to.
class LaunchPanel {
 public:
  void draw(Scene& scene, const Subject& subject, Status& status);

  /// The sliders alone, in two rows across the window.
  void draw_strip(Scene& scene, Status& status);

  /// Up and Down choose a slider; with `sideways`, Left and Right step it.
  void handle_arrow_keys(Scene& scene, Status& status, bool sideways);

 private:
  void slider(int number, Scene& scene, Status& status);

  int current_ = 0;  ///< 0 to 2 are the grid's, 3 to 5 the block's.
  bool powers_of_two_ = false;
};

}  // namespace dim3viz
