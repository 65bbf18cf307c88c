#pragma once

// The scene that the window was closed on. Trouble with it is reported on stderr, and is never
// fatal.

#include <optional>

#include "scene/scene.h"

namespace dim3viz {

std::optional<Scene> recall_last_scene();
void remember_last_scene(const Scene& scene);

}  // namespace dim3viz
