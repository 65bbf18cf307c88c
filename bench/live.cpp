#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <csignal>
#include <numeric>

#include "app/window/application.h"
#include "bench/benchmarks.h"
#include "gpu/device_bricks.h"
#include "launch/notation.h"
#include "scene/feeding.h"
#include "volume/generators.h"

namespace dim3viz {
namespace {

using namespace std::chrono_literals;

double median_of(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// Each map is for a threshold and an octant that no other has had.
void time_maps(const std::string& name, const Voxels& voxels) {
  DeviceBricks bricks(voxels.bricks, nullptr);
  std::vector<double> on_host, on_gpu;
  for (int i = 0; i < 64; ++i) {
    const Sight sight{0.05F + 0.0125F * static_cast<float>(i), glm::bvec3(i & 1, i & 2, i & 4)};
    const auto start = Clock::now();
    voxels.bricks.clearance(sight);
    const auto middle = Clock::now();
    bricks.clearance(sight, nullptr);
    on_gpu.push_back(Milliseconds(Clock::now() - middle).count());
    on_host.push_back(Milliseconds(middle - start).count());
  }
  fmt::print("| {} | {} | {:.2f} | {:.3f} | {:.3f} |\n", name, shape(voxels.bricks.grid().count),
             median_of(on_host), median_of(on_gpu), std::ranges::max(std::span(on_gpu).subspan(1)));
}

/// Returns the milliseconds that it took.
double run_until(Application& app, const std::function<bool(const LiveReadings&)>& is_done) {
  const auto start = Clock::now();
  do {
    if (Clock::now() - start > 30s) {
      throw std::runtime_error(fmt::format("The kernel does not run live. {} {}",
                                           app.desk().session.status.text,
                                           app.subject().live ? app.subject().live->problem : ""));
    }
    glfwPollEvents();
    app.frame();
  } while (!app.subject().live || !is_done(*app.subject().live));
  return Milliseconds(Clock::now() - start).count();
}

/// `drag` changes the scene before each frame.
void time_frames(Application& app, const std::string& name, double delay,
                 const std::function<void(Scene&, unsigned)>& drag) {
  constexpr unsigned frames = 120;
  std::vector<double> times;
  unsigned steps = 0;
  double samples = 0;
  for (unsigned frame = 0; frame < frames; ++frame) {
    const unsigned before = app.subject().live->step;
    const auto start = Clock::now();
    drag(app.scene(), frame);
    glfwPollEvents();
    app.frame();
    times.push_back(Milliseconds(Clock::now() - start).count());
    steps += app.subject().live->step != before ? 1 : 0;
    samples += app.picture().sampling().per_pixel() / frames;
  }
  const double seconds = std::reduce(times.begin(), times.end()) / 1000;
  std::ranges::sort(times);
  const LiveReadings::Shape& shape = app.subject().live->shapes.back();
  fmt::print("| {} | {:.0f} | {:.0f} | {:.1f} | {:.1f} | {:.3f} | {:.0f} | {:.0f} |\n", name,
             frames / seconds, steps / seconds, times[frames * 95 / 100], samples,
             shape.milliseconds, shape.gigabytes_per_second, delay);
}

void time_recovery(Application& app) {
  kill(app.desk().live->process_id(), SIGKILL);
  const double noticed =
      run_until(app, [](const LiveReadings& live) { return !live.problem.empty(); });
  const std::string problem = app.subject().live->problem;
  const unsigned step = app.subject().live->step;
  app.desk().session.playback.playing = true;
  const double resumed =
      run_until(app, [&](const LiveReadings& live) { return live.step != step; });
  fmt::print(
      "\nWith its child ended at step {}, the window said \"{}\" after {:.0f} ms, and played on "
      "{:.0f} ms after Play.\n",
      step, problem, noticed, resumed);
}

}  // namespace

void benchmark_maps(const std::vector<std::string>& files) {
  use_device(list_devices().front());
  fmt::print(
      "| Volume | Bricks | Host, ms | GPU, ms | GPU at most, ms |\n| --- | --- | --: | --: | --: "
      "|\n");
  Progress progress;
  for (const std::string& file : files) {
    const auto volume = load_volume({.file = file}, progress);
    time_maps(volume->name, *volume->voxels);
  }
  for (const unsigned side : {330U, 512U}) {
    time_maps(fmt::format("Orbital, {}^3", side),
              *prepare_volume(hydrogen_orbital(Dim3(side)), "")->voxels);
  }
}

void benchmark_live(unsigned side) {
  const TemporaryFolder folder;
  const auto file = folder.path() / fmt::format("orbital_{0}x{0}x{0}_float32.raw", side);
  write_whole_file(file, hydrogen_orbital(Dim3(side)).bytes);
  Scene scene = welcome_scene();
  show_volume(scene, {.file = file});
  show_kernel(scene, {.example = "heat"});
  scene.kernel.call.repeat = 100'000;

  Application app(examine(welcome_scene()), {.size = glm::ivec2(1920, 1080)}, RenderPath::interop);
  glfwSwapInterval(0);
  const auto start = Clock::now();
  for (int frame = 0; frame < 30; ++frame) app.frame();
  fmt::print("A frame in which nothing changes takes {:.1f} ms on this display.\n",
             Milliseconds(Clock::now() - start).count() / 30);
  app.desk().session.workspace.open(scene);
  const double first = run_until(app, [](const LiveReadings& live) { return live.is_ahead; });
  fmt::print(
      "{}; {}^3 floats; the figure has {} x {} pixels; playing {:.0f} ms after opening\n\n"
      "| blockDim | Frames/s | Steps/s | 95th percentile, ms | Samples per pixel | Kernel, ms | "
      "GB/s | Running after, ms |\n"
      "| --- | --: | --: | --: | --: | --: | --: | --: |\n",
      gl_renderer(), side, app.picture().pixels().x, app.picture().pixels().y, first);
  for (const Dim3 block : {Dim3(32, 4, 2), Dim3(8, 8, 8), Dim3(128, 2, 1), Dim3(1, 16, 16)}) {
    app.scene().launch.block = block;
    const double delay =
        run_until(app, [&](const LiveReadings& live) { return live.shapes.back().block == block; });
    time_frames(app, join(block, 3, " x "), delay, [](Scene&, unsigned) {});
  }
  time_frames(app, "x dragged from 1 to 60, by 4 x 2", 0,
              [](Scene& dragged, unsigned frame) { dragged.launch.block = {1 + frame / 2, 4, 2}; });
  run_until(app, [&](const LiveReadings& live) {
    return live.shapes.back().block == app.scene().launch.block;
  });
  fmt::print("\n{} shapes were timed.\n", app.subject().live->shapes.size());
  time_recovery(app);
}

}  // namespace dim3viz
