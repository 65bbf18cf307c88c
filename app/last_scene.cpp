#include "app/last_scene.h"

#include <fmt/format.h>

#include <cstdlib>

#include "export/saved_scene.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

/// The XDG specification has a relative or empty setting ignored.
fs::path last_scene_path() {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return fs::path(value != nullptr ? value : "");
  };
  fs::path state = folder_in("XDG_STATE_HOME");
  if (state.is_relative()) state = folder_in("HOME") / ".local/state";
  if (state.is_relative()) throw std::runtime_error("HOME is not set.");
  return state / "dim3viz/last-scene.json";
}

}  // namespace

std::optional<Scene> recall_last_scene() {
  try {
    if (const fs::path path = last_scene_path(); exists(path)) return read_scene(path);
  } catch (const std::exception& error) {
    fmt::print(stderr, "dim3viz: starting without the last scene. {}\n", error.what());
  }
  return std::nullopt;
}

void remember_last_scene(const Scene& scene) {
  try {
    create_directories(last_scene_path().parent_path());
    OutputFile file(last_scene_path());
    write_scene(scene, file);
    file.commit();
  } catch (const std::exception& error) {
    fmt::print(stderr, "dim3viz: the scene will not return at the next start. {}\n", error.what());
  }
}

}  // namespace dim3viz
