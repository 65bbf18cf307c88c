#pragma once

#include "app/window/status.h"
#include "scene/scene.h"

namespace dim3viz {

/// The memory view's settings, in place of the launch's sliders while presenting.
class MemoryStrip {
 public:
  static void draw(Scene& scene, Status& status);

  /// Up and Down choose a number; Left and Right step it, or with Shift double and halve it.
  void handle_arrow_keys(Scene& scene);

 private:
  std::size_t current_ = 0;
};

}  // namespace dim3viz
