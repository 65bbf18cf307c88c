#pragma once

// The source files that a saved scene includes, so that it opens on any computer.

#include <nlohmann/json_fwd.hpp>

#include "scene/scene.h"

namespace dim3viz {

/// They take no more of a scene's JSON than this. Larger sources stay behind.
inline constexpr std::size_t most_carried_bytes = std::size_t{800} << 10U;

/// Their keys in the scene's JSON. A file is read only if the scene may compile it.
nlohmann::ordered_json carried_keys(const Scene& scene);

/// Removes those keys, and returns them.
nlohmann::ordered_json extract_carried(nlohmann::ordered_json& object);

/// The scene uses the files that it names if they are those that it was saved from, or have the
/// same text. Otherwise it uses its own copies. Throws std::invalid_argument.
void read_carried(const nlohmann::ordered_json& keys, Scene& scene);

/// Chooses between the two, for a scene that has just been read.
void use_saved_copies(Scene& scene, bool wanted);

/// For a scene that may have been compiled before its files last changed, as a lesson's steps are.
void refresh_carried(Scene& scene);

/// What to tell the user who saves the scene; "" if there is nothing to tell.
std::string carried_notice(const Scene& scene);

/// What to tell the user who has opened it, if its copies differ from the files; or "".
std::string stale_copy_notice(const Scene& scene);

}  // namespace dim3viz
