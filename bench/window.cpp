#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <ctime>
#include <numeric>
#include <thread>

#include "app/window/application.h"
#include "bench/benchmarks.h"
#include "views/memory/memory_settings.h"

namespace dim3viz {
namespace {

using namespace std::chrono_literals;

/// Changes the scene before every frame, as a drag does.
void time_drag(Application& app, std::string_view name, const Scene& start,
               void (*drag)(Scene&, unsigned)) {
  constexpr unsigned warm_up = 10, frames = 300;
  app.scene() = start;
  while (app.subject().scene != app.scene()) app.frame();
  std::vector<double> times;
  double samples = 0;
  for (unsigned frame = 0; frame < warm_up + frames; ++frame) {
    const auto begin = Clock::now();
    drag(app.scene(), frame);
    glfwPollEvents();
    app.frame();
    while (app.subject().scene != app.scene()) app.frame();
    if (frame < warm_up) continue;
    times.push_back(Milliseconds(Clock::now() - begin).count());
    samples += app.picture().sampling().per_pixel() / frames;
  }
  const auto rest = Clock::now();
  while (app.picture().until_refining()) app.frame();
  const double refined = Milliseconds(Clock::now() - rest).count();
  std::ranges::sort(times);
  fmt::print("| {} | {:.0f} | {:.1f} | {:.2f} | {:.0f} | {} |\n", name,
             1000 * frames / std::reduce(times.begin(), times.end()), times[frames * 95 / 100],
             samples, refined, peak_megabytes());
}

void drag_block(Scene& scene, unsigned frame) { scene.launch.block.x = 2 + frame % 30; }
void drag_grid(Scene& scene, unsigned frame) { scene.launch.grid.x = 1U << (frame % 31); }
void drag_stride(Scene& scene, unsigned frame) { memory_of(scene).stride = frame % 40; }
void drag_camera(Scene& scene, unsigned frame) { scene.camera.yaw = frame * 1.2; }

void time_idle(Application& app) {
  GLFWwindow* window = glfwGetCurrentContext();
  const std::jthread watcher([window] {
    std::this_thread::sleep_for(1s);
    const std::clock_t start = std::clock();
    std::this_thread::sleep_for(5s);
    fmt::print("\nIdle for 5 s: {:.1f} ms of CPU time\n",
               1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    glfwSetWindowShouldClose(window, GLFW_TRUE);
    glfwPostEmptyEvent();
  });
  app.run();
}

}  // namespace

void benchmark_window(RenderPath renderer, const std::string& volume) {
  Application app(examine(welcome_scene()), {.size = glm::ivec2(1280, 720)}, renderer);
  glfwSwapInterval(0);
  fmt::print(
      "{}; {} threads\n\n| Drag | Frames/s | 95th percentile, ms | Samples per pixel | Refined "
      "after, ms | Peak memory, MB |\n"
      "| --- | --: | --: | --: | --: | --: |\n",
      gl_renderer(), std::thread::hardware_concurrency());
  Scene scene = welcome_scene();
  time_drag(app, "Flat, blockDim.x from 2 to 31", scene, drag_block);
  time_drag(app, "Flat, gridDim.x from 1 to 2^30",
            {.launch = {.grid = {1, 300, 20}, .block = {16, 8, 8}}}, drag_grid);
  scene = {.launch = {.grid = {4, 3, 3}, .block = {8, 4, 4}}, .solid = true};
  time_drag(app, "3D, blockDim.x from 2 to 31", scene, drag_block);
  time_drag(app, "3D, orbit", scene, drag_camera);
  Scene mapping{.view = view_named("mapping"), .launch = {.block = {16, 16, 1}}, .auto_grid = true};
  time_drag(app, "Mapping, 76 x 62, blockDim.x from 2 to 31", mapping, drag_block);
  mapping.data = Size3(40000, 25000, 1);
  time_drag(app, "Mapping, 10^9 elements, the same", mapping, drag_block);
  time_drag(app, "Memory, stride from 0 to 39", {.view = view_named("memory")}, drag_stride);
  time_drag(app, "Schedule, gridDim.x from 1 to 2^30",
            {.view = view_named("schedule"), .launch = {.block = {256, 1, 1}}}, drag_grid);
  Scene kernel{.view = view_named("kernel"), .launch = {.grid = {128, 1, 1}}};
  time_drag(app, "Kernel, SAXPY in 128 blocks, blockDim.x from 2 to 31", kernel, drag_block);
  kernel.kernel.source.example = "matmul";
  kernel.launch = {.grid = {2, 8, 1}, .block = {2, 8, 1}};
  time_drag(app, "Kernel, a product of up to 62 x 62, the same", kernel, drag_block);
  show_volume(scene, {.file = volume});
  time_drag(app, "Volume, orbit", scene, drag_camera);
  time_idle(app);
}

}  // namespace dim3viz
