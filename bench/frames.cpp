#include <fmt/format.h>
#include <glad/glad.h>

#include "bench/benchmarks.h"
#include "display/canvas.h"
#include "display/gl_window.h"
#include "display/window_path.h"
#include "raster/bands.h"
#include "views/views.h"

namespace dim3viz {
namespace {

constexpr glm::ivec2 size{3840, 2160};

/// In milliseconds. `prepare` is not timed.
template <class Prepare, class Work>
double median_time(const Prepare& prepare, const Work& work) {
  constexpr int warm_up = 10, runs = 101;
  std::vector<double> times;
  for (int run = -warm_up; run < runs; ++run) {
    prepare();
    const auto start = Clock::now();
    work();
    if (run >= 0) times.push_back(Milliseconds(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[runs / 2];
}

double paint_time(Canvas& canvas, const Frame& frame) {
  return median_time([&] { canvas.load(frame); },
                     [&] {
                       if (!canvas.paint(frame.whole()))
                         throw std::runtime_error(canvas.choice().reason);
                       glFinish();
                     });
}

/// A grid magnified until threads are `scale` units wide, so that it fills the picture.
Subject filling(Dim3 grid, bool solid, double scale) {
  Scene scene{.launch = {.grid = grid, .block = {16, 8, 8}}, .solid = solid};
  // The largest grid's overflow warning would take rows from its picture.
  const auto without_banner = [&] {
    Subject subject = examine(scene);
    subject.findings.clear();
    return subject;
  };
  const Viewport whole = draw(without_banner(), size).viewport;
  scene.camera = {.focus = Focus::free, .zoom = scale / whole.fit_scale, .centre = {0.3, 0.3, 0}};
  return without_banner();
}

}  // namespace

void benchmark_frames(const std::string& volume) {
  const GlWindow window({64, 64}, false);
  Canvas interop(choose_window_path(RenderPath::interop)),
      copy(choose_window_path(RenderPath::copy));
  fmt::print(
      "{}\n\n| Scene | Layout on the host, ms | Interop, ms | Copy, ms | Copy / interop |\n| --- | "
      "--: | --: | --: | --: |\n",
      gl_renderer());
  const auto row = [&](const std::string& name, const Subject& subject) {
    Frame frame;
    const double layout =
        median_time([] {}, [&] { frame = prepare_frame(draw(subject, size), size); });
    const double shared = paint_time(interop, frame), copied = paint_time(copy, frame);
    fmt::print("| {} | {:.2f} | {:.2f} | {:.1f} | {:.1f} |\n", name, layout, shared, copied,
               copied / shared);
  };

  const Frame blank{.size = size};
  fmt::print("| Blank: map, clear, unmap | | {:.2f} | {:.1f} | |\n", paint_time(interop, blank),
             paint_time(copy, blank));
  constexpr Dim3 small{40, 40, 40}, largest{2147483647, 65535, 65535};
  for (const bool solid : {false, true}) {
    const std::string view = solid ? "3D" : "Flat";
    Scene scene = welcome_scene();
    scene.solid = solid;
    row(view + ", first screen", examine(scene));
    row(view + ", largest launch, whole",
        examine({.launch = {.grid = largest, .block = {16, 8, 8}}, .solid = solid}));
    row(view + ", small launch, filling", filling(small, solid, 8));
    row(view + ", largest launch, filling", filling(largest, solid, 8));
    row(view + ", small launch, labelled", filling(small, solid, 50));
    row(view + ", largest launch, labelled", filling(largest, solid, 50));
  }
  Scene scene;
  show_volume(scene, {.file = volume});
  Progress progress;
  const Subject subject = examine(scene, load_volume(scene.source, progress));
  row(subject.volume->name, subject);
}

}  // namespace dim3viz
