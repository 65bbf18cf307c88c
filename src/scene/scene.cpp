#include "scene/scene.h"

namespace dim3viz {

Scene welcome_scene() {
  Scene scene;
  scene.launch = {.grid = {3, 2, 1}, .block = {10, 6, 1}};
  scene.selected = Thread{.block = {2, 1, 0}, .thread = {5, 3, 0}};
  return scene;
}

void switch_view(Scene& scene, View view) {
  if (view == scene.view) return;
  scene.camera = {};
  if (view == View::volume) show_volume(scene, scene.source);
  scene.view = view;
}

void go_to(Scene& scene, const Thread& thread, Focus focus) {
  scene.selected = thread;
  scene.camera.focus = focus;
}

Launch requested_launch(const Scene& scene, const std::optional<Data>& data) {
  Launch launch = scene.launch;
  if (scene.auto_grid && data) launch.grid = covering_grid(data->size, launch.block);
  return launch;
}

std::optional<Data> stated_data(const Scene& scene) {
  if (!scene.data) return std::nullopt;
  return Data{.size = *scene.data, .mapping = scene.mapping};
}

}  // namespace dim3viz
