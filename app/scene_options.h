#pragma once

#include "app/log_options.h"
#include "scene/fields.h"
#include "subject/subject.h"

namespace dim3viz {

/// A scene as the command line gives it.
struct SceneOptions {
  std::vector<std::string> files;  ///< The scene is the first one's. Only the window takes more.
  FieldValues values;
  bool trust = false;
  std::optional<bool>
      saved_copies;  ///< Whether a scene's own copies are used in place of its files.
  LogOptions log;
  std::optional<Scene> lesson_page;  ///< In place of a file's scene.

  bool has(std::string_view name) const { return values.contains(name); }
};

/// The options' values, with `--gpu present` spelled out.
FieldValues overrides(const SceneOptions& options);

Scene make_scene(const SceneOptions& options);

/// Throws std::invalid_argument if the options ask for what the subject does not have.
void require_granted(const SceneOptions& options, const Subject& subject);

/// Fetches what a scene made from these options needs, and refuses what they ask in vain.
Subject load_subject(const SceneOptions& options, const Scene& scene);

inline Subject load_subject(const SceneOptions& options) {
  return load_subject(options, make_scene(options));
}

/// Throws std::invalid_argument if `--select` names a thread that the launch does not have.
void require_selection(const SceneOptions& options, const Subject& subject);

/// Whether they name one kernel and one volume or photo, as files or by options.
bool names_a_pair(const SceneOptions& options);

}  // namespace dim3viz
