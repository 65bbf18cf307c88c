#include "app/scene_options.h"

#include "export/saved_scene.h"
#include "gpu/devices.h"
#include "raster/painter.h"

namespace dim3viz {
namespace {

Arch present_or(const Arch& otherwise) {
  try {
    return arch_for(list_devices().front().capability);
  } catch (const DeviceFailure&) {
    return otherwise;
  }
}

/// What the options override: FILE's scene, or the defaults.
Scene base_scene(const SceneOptions& options) {
  const auto given = [&](std::string_view name) { return options.values.contains(name); };
  if (!options.files.empty() && is_scene_file(options.files.front()))
    return read_scene(options.files.front());
  Scene scene = welcome_scene();
  if (given("grid") || given("block") || given("data")) {
    scene = {.launch = {.block = {warp_size, 1, 1}}, .auto_grid = given("data")};
  }
  if (!options.files.empty()) {
    if (given("volume")) {
      throw std::invalid_argument("Both a file and --volume name a volume. Give one of them.");
    }
    show_volume(scene, {.file = options.files.front()});
  }
  if (!given("arch")) scene.arch = present_or(scene.arch);
  return scene;
}

Scene make_scene(const SceneOptions& options) {
  const auto given = [&](std::string_view name) { return options.values.contains(name); };
  Scene scene = base_scene(options);
  assign_all(scene, options.values, "--");

  if (given("raw") && scene.source.file.empty()) {
    throw std::invalid_argument("--raw describes a file, but none is named. Put its path first.");
  }
  if (given("grid") && scene.auto_grid && !scene.data && scene.view != View::volume) {
    throw std::invalid_argument(
        "An automatic grid covers the data, but there is none. Give --data or --grid D.");
  }
  if (given("data") && scene.data && scene.view == View::volume) {
    throw std::invalid_argument(
        "The volume is the data, so --data has no place here. Leave it out.");
  }
  if (given("focus") &&
      (scene.camera.focus == Focus::block || scene.camera.focus == Focus::thread) &&
      !scene.selected) {
    throw std::invalid_argument(
        "--focus goes to the selection, but there is none. Add --select BLOCK:THREAD.");
  }
  return scene;
}

}  // namespace

Subject load_subject(const SceneOptions& options) {
  const Scene scene = make_scene(options);
  Progress progress;
  Subject subject =
      examine(scene, scene.view == View::volume ? load_volume(scene.source, progress) : nullptr);
  if (options.values.contains("select") && scene.selected &&
      subject.drawn == Subject::Drawn::as_asked) {
    for_option("--select", [&] { require_thread(subject.launch, *scene.selected); });
  }
  return subject;
}

}  // namespace dim3viz
