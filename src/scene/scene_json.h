#pragma once

// The scene format: one JSON object whose keys are the command line's options. docs/scenes.md
// describes it. Paths in it are relative to `folder`, where the file that holds it lies.

#include <string>
#include <string_view>

#include "scene/scene.h"

namespace dim3viz {

/// Raise this when a key changes its meaning or a key is added, and keep reading the older ones.
inline constexpr int scene_version = 6;

std::string scene_to_json(Scene scene, const std::filesystem::path& folder);

/// Throws std::invalid_argument, with the cause and the fix.
Scene scene_from_json(std::string_view text, const std::filesystem::path& folder);

}  // namespace dim3viz
