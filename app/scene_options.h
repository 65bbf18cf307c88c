#pragma once

#include "scene/fields.h"
#include "views/subject.h"

namespace dim3viz {

/// A scene as the command line gives it.
struct SceneOptions {
  std::vector<std::string> files;  ///< The scene is the first one's. Only the window takes more.
  FieldValues values;
};

/// Builds the scene, and loads its volume if it has one.
Subject load_subject(const SceneOptions& options);

}  // namespace dim3viz
