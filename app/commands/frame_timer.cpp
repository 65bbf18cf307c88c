#include "app/commands/frame_timer.h"

#include <glad/glad.h>

#include "display/texture.h"
#include "display/window_path.h"
#include "gpu/cuda_painter.h"
#include "gpu/interop.h"
#include "raster/bands.h"
#include "views/views.h"

namespace dim3viz {
namespace {

using enum FrameTimes::Stage;

/// The median, in milliseconds, after a first run that loads and allocates.
double time_of(const std::function<void()>& work) {
  constexpr Milliseconds enough{120};
  work();
  std::vector<double> times;
  for (const auto first = Clock::now(); times.size() < 5 || Clock::now() - first < enough;) {
    const auto start = Clock::now();
    work();
    times.push_back(Milliseconds(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// With nothing to map or copy. Each GPU path's other stage is what it takes beyond this.
double kernel_time(const Device& device, const Frame& frame) {
  Renderer renderer(device);
  Array array;
  const cudaChannelFormatDesc format{8, 8, 8, 8, cudaChannelFormatKindUnsigned};
  const glm::vec<2, std::size_t> size(frame.size);
  check_cuda(cudaMallocArray(array.out(), &format, size.x, size.y, cudaArraySurfaceLoadStore),
             "cudaMallocArray");
  const SurfaceObject surface = surface_of(array.get());
  renderer.load(frame);
  return time_of([&] {
    renderer.draw(frame.whole(), {.surface = surface.get()});
    renderer.finish();
  });
}

FrameTimes::Path gpu_path(double alone, double whole, FrameTimes::Stage rest) {
  return {.stages = {{kernels, std::min(alone, whole)}, {rest, std::max(0.0, whole - alone)}}};
}

FrameTimes::Path time_interop(const Device& device, const Frame& frame) {
  const Texture texture(frame.size);
  Renderer renderer(device);
  SharedTexture shared(texture.name());
  renderer.load(frame);
  const double whole = time_of([&] {
    shared.paint(renderer, frame.whole());
    glFinish();
  });
  return gpu_path(kernel_time(device, frame), whole, mapping);
}

FrameTimes::Path time_host_path(const PathChoice& choice, const Frame& frame, bool has_display) {
  const auto painter = make_painter(choice);
  painter->load(frame);
  std::span<const Pixel> pixels;
  const double whole = time_of([&] { pixels = painter->paint(frame.whole()); });
  FrameTimes::Path path = choice.device
                              ? gpu_path(kernel_time(*choice.device, frame), whole, download)
                              : FrameTimes::Path{.stages = {{painting, whole}}};
  if (!has_display) return path;
  const Texture texture(frame.size);
  path.stages.emplace_back(upload, time_of([&] {
                             texture.write(frame.whole(), pixels);
                             glFinish();
                           }));
  return path;
}

FrameTimes::Path unless_it_fails(const std::function<FrameTimes::Path()>& measure) {
  try {
    return measure();
  } catch (const DeviceFailure& failure) {
    return {.lack = failure.what()};
  }
}

}  // namespace

FrameTimes time_frames() {
  std::optional<GlWindow> window;
  open_hidden_window(window, RenderPath::automatic);
  const PathChoice best =
      window ? choose_window_path(RenderPath::automatic) : choose_host_path(RenderPath::automatic);
  const Frame frame =
      prepare_frame(draw(examine(welcome_scene()), FrameTimes::size), FrameTimes::size);

  FrameTimes times{.gpu = best.device ? best.device->name : "", .has_display = window.has_value()};
  auto& [interop, copy, cpu] = times.paths;
  interop.lack = copy.lack = best.reason;
  if (best.path == RenderPath::interop)
    interop = unless_it_fails([&] { return time_interop(*best.device, frame); });
  if (best.device)
    copy = unless_it_fails([&] { return time_host_path(best, frame, times.has_display); });
  cpu = time_host_path({}, frame, times.has_display);
  return times;
}

}  // namespace dim3viz
