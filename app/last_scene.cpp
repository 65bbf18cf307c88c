#include "app/last_scene.h"

#include <fmt/format.h>

#include "base/folders.h"
#include "base/input_file.h"
#include "export/saved_scene.h"
#include "scene/scene_json.h"

namespace dim3viz {
namespace {

namespace fs = std::filesystem;

fs::path last_scene_path() { return state_folder() / "last-scene.json"; }

/// No scene can say what it may read, so this file has the volume or program that was on show, a
/// NUL, and the folder of the scene that named it, if one did.
fs::path last_volume_path() { return state_folder() / "last-volume"; }

/// If the last scene's kernel was allowed, this file has that scene's digest.
fs::path last_trust_path() { return state_folder() / "last-trust"; }

std::string digest_of(const std::string& text) {
  return std::to_string(std::hash<std::string>()(text));
}

void recall_trust(Scene& scene) {
  if (!exists(last_trust_path()) || read_text(last_trust_path(), 1, "digest") !=
                                        digest_of(read_text(last_scene_path(), 1, "scene")))
    return;
  scene.kernel.trusted = true;
  scene.kernel.call.foreign = {};
}

void replace_file(const fs::path& path, const std::string& text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

/// That file, which is empty if there is none, and that folder.
std::pair<fs::path, fs::path&> file_on_show(Scene& scene) {
  const Needs needs = needs_of(scene);
  if (ProgramSource& program = scene.program.source;
      needs.recording || needs.chronicles || needs.run)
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
  replace_file(last_volume_path(), absolute(shown).string() + '\0' + folder.string());
}

}  // namespace

std::optional<Scene> recall_last_scene() {
  try {
    if (!exists(last_scene_path())) return std::nullopt;
    Scene scene = read_scene(last_scene_path());
    recall_permission(scene);
    recall_trust(scene);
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
    Scene kept = scene;
    const KernelSettings& kernel = scene.kernel;
    // These texts may be nowhere else.
    kept.kernel.carry |= !kernel.source.edits.empty() || !kernel.source.carried.empty();
    const std::string text = scene_to_json(kept, state_folder());
    const bool allowed = kernel.trusted && kernel.call.foreign.arguments.empty();
    replace_file(last_trust_path(), allowed ? digest_of(text) : "");
    replace_file(last_scene_path(), text);
  } catch (const std::exception& error) {
    fmt::print(stderr, "dim3viz: the scene will not return at the next start. {}\n", error.what());
  }
}

}  // namespace dim3viz
