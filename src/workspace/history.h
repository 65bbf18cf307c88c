#pragma once

#include <deque>

#include "scene/scene.h"

namespace dim3viz {

/// The scenes that undo and redo step through.
class History {
 public:
  explicit History(Scene first) : scenes_{std::move(first)} {}

  /// Makes `scene` the current step, if it is a new one. A run of camera moves is one step.
  void record(const Scene& scene);

  /// These return the scene to show, which at either end is the current one.
  const Scene& undo();
  const Scene& redo();

 private:
  std::deque<Scene> scenes_;
  std::size_t current_ = 0;
  bool moving_camera_ = false;
};

}  // namespace dim3viz
