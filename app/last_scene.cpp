#include "app/last_scene.h"

#include <fmt/format.h>

#include "base/folders.h"
#include "base/input_file.h"
#include "export/saved_scene.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

fs::path last_scene_path() { return state_folder() / "last-scene.json"; }

/// No scene can say what it may read, so this file has the volume or program that was on show, a
/// NUL, and the folder of the scene that named it, if one did.
fs::path last_volume_path() { return state_folder() / "last-volume"; }

/// That file, which is empty if there is none, and that folder.
std::pair<fs::path, fs::path&> file_on_show(Scene& scene) {
  const Needs needs = needs_of(scene);
  if (ProgramSource& program = scene.program.source; needs.recording || needs.run)
    return {program.files.size() == 1 ? fs::path(program.files.front()) : program.recording,
            program.scene_folder};
  return {needs.volume ? scene.source.file : fs::path(), scene.source.scene_folder};
}

void recall_permission(Scene& scene) {
  const auto [shown, folder] = file_on_show(scene);
  if (shown.empty() || !exists(last_volume_path())) return;
  const std::string text = read_text(last_volume_path(), 1, "path");
  const std::size_t end = text.find('\0');
  if (std::error_code missing;
      end != std::string::npos && equivalent(shown, text.substr(0, end), missing))
    folder = text.substr(end + 1);
}

void remember_permission(Scene scene) {
  const auto [shown, folder] = file_on_show(scene);
  if (shown.empty()) {
    fs::remove(last_volume_path());
    return;
  }
  OutputFile file(last_volume_path());
  file.write(absolute(shown).string() + '\0' + folder.string());
  file.commit();
}

}  // namespace

std::optional<Scene> recall_last_scene() {
  try {
    if (!exists(last_scene_path())) return std::nullopt;
    Scene scene = read_scene(last_scene_path());
    recall_permission(scene);
    return scene;
  } catch (const std::exception& error) {
    fmt::print(stderr, "dim3viz: starting without the last scene. {}\n", error.what());
  }
  return std::nullopt;
}

void remember_last_scene(const Scene& scene) {
  try {
    create_directories(last_scene_path().parent_path());
    remember_permission(scene);
    OutputFile file(last_scene_path());
    write_scene(scene, file);
    file.commit();
  } catch (const std::exception& error) {
    fmt::print(stderr, "dim3viz: the scene will not return at the next start. {}\n", error.what());
  }
}

}  // namespace dim3viz
