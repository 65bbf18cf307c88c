#include "scene/scene.h"

#include <algorithm>
#include <stdexcept>

#include "launch/named_gpus.h"
#include "scene/feeding.h"

namespace dim3viz {

Scene welcome_scene() {
  Scene scene;
  scene.launch = {.grid = {3, 2, 1}, .block = {10, 6, 1}};
  scene.selected = Thread{.block = {2, 1, 0}, .thread = {5, 3, 0}};
  return scene;
}

const View* view_named(std::string_view name) {
  const auto found = std::ranges::find(views(), name, &View::name);
  if (found == views().end()) throw std::logic_error("no view is named " + std::string(name));
  return *found;
}

void switch_view(Scene& scene, const View* view) {
  if (view == scene.view) return;
  const bool had_array_element = needs_of(scene).element;
  scene.camera = {};
  if (view->enter != nullptr) view->enter(scene);
  scene.view = view;
  // An element of a kernel's array is no element of the data.
  if (needs_of(scene).element != had_array_element) scene.element.reset();
}

void go_to(Scene& scene, const Thread& thread, Focus focus) {
  scene.selected = thread;
  scene.element.reset();
  scene.camera.focus = focus;
}

Launch requested_launch(const Scene& scene, const std::optional<Data>& data) {
  Launch launch = scene.launch;
  if (scene.auto_grid && data) launch.grid = covering_grid(*data, launch.block);
  return launch;
}

void show_picture(Scene& scene, const std::filesystem::path& file) {
  switch_view(scene, view_named("mapping"));
  if (rank(scene.launch.block) != 2 || scene.launch == welcome_scene().launch)
    scene.launch.block = {16, 16, 1};
  scene.picture = file;
  scene.auto_grid = true;
  scene.camera = {};
}

void use_sample_launch(Scene& scene) {
  if (scene.view->sample_launch != nullptr) scene.view->sample_launch(scene);
}

void show_kernel(Scene& scene, CompileOptions source) {
  const Scene before = scene;
  scene.view = view_named("kernel");
  scene.kernel = {.source = std::move(source), .carry = scene.kernel.carry, .own_launch = true};
  scene.program = {};
  scene.selected.reset();
  scene.element.reset();
  scene.camera = {};
  scene.beside.clear();
  scene.time = 1;
  feed_example(scene, before);
}

void show_buffer(Scene& scene, const std::string& name) {
  const Scene before = scene;
  Source source = scene.kernel.feed == Feed::volume ? scene.source : Source{};
  source.from_kernel = true;
  show_volume(scene, source);
  if (is_fed(scene)) scene.volume = before.volume;
  scene.launch = before.launch;
  scene.auto_grid = before.auto_grid;
  scene.kernel.buffer = name;
}

bool has_kernel(const Scene& scene) {
  return !scene.kernel.source.file.empty() || !scene.kernel.call.name.empty() ||
         scene.program.launch > 0;
}

bool shades_by_role(const Scene& scene) {
  if (scene.shade != Shading::automatic) return scene.shade == Shading::role;
  return scene.mapping == Mapping::direct || scene.mapping == Mapping::halo;
}

bool has_data(const Scene& scene) {
  const Needs needs = needs_of(scene);
  return scene.data || needs.data || (needs.volume && !needs.run) || (needs.code && is_fed(scene));
}

GpuModel gpu_of(const Scene& scene) { return scene.gpu ? *scene.gpu : typical_gpu(scene.arch); }

}  // namespace dim3viz
