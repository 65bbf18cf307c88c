#include "scene/scene.h"

#include "launch/named_gpus.h"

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
  if (view == View::kernel && !has_kernel(scene)) {
    scene.kernel.own_launch = true;
    scene.selected.reset();
  }
  if (view == View::kernel || scene.view == View::kernel) scene.element.reset();
  if (view == View::volume)
    scene.source.from_kernel ? show_buffer(scene, scene.kernel.buffer)
                             : show_volume(scene, scene.source);
  scene.view = view;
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
  switch_view(scene, View::mapping);
  if (rank(scene.launch.block) != 2 || scene.launch == welcome_scene().launch)
    scene.launch.block = {16, 16, 1};
  scene.picture = file;
  scene.auto_grid = true;
  scene.camera = {};
}

void use_sample_launch(Scene& scene) {
  if (scene.view == View::mapping) {
    scene.launch.block = {16, 16, 1};
    scene.auto_grid = true;
    scene.selected = Thread{.block = {2, 1, 0}, .thread = {5, 3, 0}};
  } else if (scene.view == View::schedule) {
    scene.launch.grid = {2400, 1, 1};
    scene.launch.block = {256, 1, 1};
    scene.auto_grid = false;
  }
}

void show_kernel(Scene& scene, CompileOptions source) {
  scene.view = View::kernel;
  scene.kernel = {.source = std::move(source), .own_launch = true};
  scene.selected.reset();
  scene.element.reset();
  scene.camera = {};
  scene.beside.clear();
  scene.time = 1;
}

void show_buffer(Scene& scene, const std::string& name) {
  const Scene before = scene;
  show_volume(scene, {.from_kernel = true});
  scene.launch = before.launch;
  scene.auto_grid = before.auto_grid;
  scene.kernel.buffer = name;
}

bool runs_kernel(const Scene& scene) {
  return scene.view == View::kernel || (scene.view == View::volume && scene.source.from_kernel);
}

bool has_kernel(const Scene& scene) {
  return !scene.kernel.source.file.empty() || !scene.kernel.call.name.empty();
}

bool uses_code(const Scene& scene) {
  return runs_kernel(scene) || (scene.view == View::schedule && has_kernel(scene));
}

bool shows_launch(const Scene& scene) {
  return scene.view != View::memory && scene.view != View::interop;
}

bool shows_picture(const Scene& scene) {
  return scene.view == View::mapping && !scene.picture.empty();
}

bool shows_pitch(const Scene& scene) {
  return scene.view == View::memory && scene.memory.topic == MemoryTopic::pitch;
}

bool shades_by_role(const Scene& scene) {
  if (scene.shade != Shading::automatic) return scene.shade == Shading::role;
  return scene.mapping == Mapping::direct || scene.mapping == Mapping::halo;
}

bool is_animated(const Scene& scene) {
  using enum KernelFigure;
  const KernelFigure figure = scene.kernel.figure;
  if (scene.view == View::kernel) return figure == buffers || figure == flow || figure == lanes;
  return (scene.view == View::volume && !scene.source.from_kernel) || scene.view == View::interop ||
         (scene.view == View::schedule && scene.schedule == ScheduleTopic::waves);
}

bool has_data(const Scene& scene) {
  return scene.data || (scene.view == View::volume && !scene.source.from_kernel) ||
         scene.view == View::mapping || shows_pitch(scene);
}

GpuModel gpu_of(const Scene& scene) { return scene.gpu ? *scene.gpu : typical_gpu(scene.arch); }

}  // namespace dim3viz
