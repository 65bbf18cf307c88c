#pragma once

// The controls of the mapping and schedule views.

#include <functional>

#include "app/window/status.h"
#include "scene/scene.h"

namespace dim3viz {

/// The data and how threads take it, with an editor for typed indices.
class DataPanel {
 public:
  void draw(Scene& scene, Status& status);

 private:
  void index_editor(Scene& scene);

  std::string draft_;     ///< What is in the editor, which may not parse yet.
  std::string accepted_;  ///< The scene's text when the two last agreed.
  Status complaint_;
};

/// A kernel's registers and shared memory. `before_each` can move to the next cell of a table.
void resource_sliders(Scene& scene, const std::function<void()>& before_each = [] {});

/// The GPU whose limits apply, and what the kernel asks of it.
void gpu_controls(Scene& scene, Status& status);

}  // namespace dim3viz
