#include "app/last_scene.h"

#include <fmt/format.h>

#include "base/folders.h"
#include "export/saved_scene.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

fs::path last_scene_path() { return state_folder() / "last-scene.json"; }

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
