#pragma once

// A second figure beside the first: the same scene with some fields changed.

#include "scene/fields.h"

namespace dim3viz {

/// `--block 32,8 --mapping adjacent`. Throws std::invalid_argument.
FieldValues parse_changes(std::string_view text);
std::string print_changes(const FieldValues& changes);

/// Pins a figure beside the scene's, with its launch or its memory settings as they are now; or
/// takes the one that is there away.
void toggle_beside(Scene& scene);

Scene beside_scene(const Scene& scene);

}  // namespace dim3viz
