#pragma once

#include "app/window/status.h"
#include "scene/scene.h"

namespace dim3viz {

/// The view's own settings, under the figure while presenting.
class ViewStrip {
 public:
  static void draw(Scene& scene, Status& status);

  /// In a view that has no launch, Up and Down choose a number; with `sideways`, Left and Right
  /// step it, or with Shift double and halve it.
  void handle_arrow_keys(Scene& scene, bool sideways);

 private:
  std::size_t current_ = 0;
};

}  // namespace dim3viz
