#pragma once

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

}  // namespace dim3viz
