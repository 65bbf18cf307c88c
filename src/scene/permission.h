#pragma once

// A scene that was read from a file may be anyone's. Each file that it names is marked with the
// scene's folder until the user allows it, so that what the user adds later needs no permission.

#include "scene/scene.h"

namespace dim3viz {

/// Marks all that the scene names as named by a file in `folder`.
void mark_as_foreign(Scene& scene, const std::filesystem::path& folder);

/// The user trusts the scene's author, so it may compile code and read any file.
void trust(Scene& scene);

/// Allows `other` what `allowed` may do, where both name the same source, program, volume or
/// argument.
void share_permission(const Scene& allowed, Scene& other);

}  // namespace dim3viz
