#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <ctime>
#include <numeric>
#include <random>

#include "app/window/application.h"
#include "bench/benchmarks.h"
#include "views/timeline/sight.h"
#include "views/views.h"

namespace dim3viz {
namespace {

/// As a profiler's trace of training: an operator around each call, whose work goes to one of eight
/// streams, and a synchronisation now and then.
Activity made_up_trace(std::size_t events) {
  using timed::Span;
  constexpr unsigned streams = 8, kernels = 40;
  Activity activity{.origin = Activity::Origin::pytorch, .gpu = "H100"};
  activity.names = {"aten::addmm", "cudaLaunchKernel", "cudaMemcpyAsync", "cudaDeviceSynchronize",
                    "Memcpy"};
  for (unsigned i = 0; i < kernels; ++i)
    activity.names.push_back(fmt::format("void kernel_{}(float*)", i));
  activity.tracks = {{timed::Track::thread}};
  for (unsigned i = 1; i <= streams; ++i) activity.tracks.push_back({timed::Track::stream, i});
  activity.shapes = {{{.grid = {1024, 1, 1}, .block = {256, 1, 1}, .regs = 32}}};

  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): each run times the same.
  std::lognormal_distribution<double> duration(3, 1.2);
  std::vector<Span> spans;
  std::array<double, streams> free_at{};
  for (double now = 0; spans.size() < events; now += 10) {
    const auto first = static_cast<std::uint32_t>(spans.size());
    if (random() % 300 == 0) {
      const double end = std::max(now, std::ranges::max(free_at)) + 2;
      spans.push_back({.start = std::exchange(now, end), .end = end, .name = 3});
      continue;
    }
    const bool copies = random() % 8 == 0;
    const auto stream = static_cast<std::uint32_t>(random() % streams);
    const double start = std::max(now + 9, free_at.at(stream) + 1);
    free_at.at(stream) = start + duration(random);
    spans.push_back({.start = now, .end = now + 8, .kind = Span::range});
    spans.push_back({.start = now + 2, .end = now + 6, .name = copies ? 2U : 1U, .parent = first});
    spans.push_back({.start = start,
                     .end = free_at.at(stream),
                     .name = copies ? 4 : 5 + static_cast<std::uint32_t>(random() % kernels),
                     .track = 1 + stream,
                     .parent = first + 1,
                     .shape = copies ? timed::none : 0,
                     .kind = copies ? Span::copy : Span::kernel,
                     .direction = static_cast<timed::Direction>(random() % 2)});
  }
  std::vector<std::uint32_t> order(spans.size()), places(spans.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return spans[i].start; });
  for (std::uint32_t i = 0; i < order.size(); ++i) places[order[i]] = i;
  for (const std::uint32_t i : order) {
    Span& span = activity.spans.emplace_back(spans[i]);
    if (span.parent != timed::none) span.parent = places[span.parent];
  }
  return activity;
}

double cpu_milliseconds() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Moves along the run before every frame, as a drag does.
void time_pan(Application& app, std::size_t events, double length, double whole) {
  constexpr unsigned warm_up = 5, frames = 60;
  std::vector<double> times;
  double cpu = 0, figure = 0;
  for (unsigned frame = 0; frame < warm_up + frames; ++frame) {
    const auto begin = Clock::now();
    const double cpu_before = cpu_milliseconds();
    const double from = (whole - length) / 2 + length * frame / 1000;
    app.scene().program.range = {from, from + length};
    glfwPollEvents();
    app.frame();
    if (frame < warm_up) continue;
    times.push_back(Milliseconds(Clock::now() - begin).count());
    const double cpu_after = cpu_milliseconds();
    cpu += (cpu_after - cpu_before) / frames;
    draw(app.subject(), app.picture().pixels());
    figure += (cpu_milliseconds() - cpu_after) / frames;
  }
  std::ranges::sort(times);
  fmt::print("| {} | {} | {:.0f} | {:.1f} | {:.1f} | {:.1f} |\n", grouped(events),
             timed::duration_text(length), 1000 * frames / std::reduce(times.begin(), times.end()),
             times[frames * 95 / 100], cpu, figure);
}

}  // namespace

void benchmark_timeline(RenderPath renderer) {
  fmt::print(
      "| Events | In sight | Frames/s | 95th percentile, ms | CPU time of a frame, ms | Of that, "
      "the figure |\n| --: | --: | --: | --: | --: | --: |\n");
  std::string indexing;
  for (const std::size_t events : {1'000, 1'000'000}) {
    const auto recording = std::make_shared<Recording>();
    recording->gpu = "H100";
    recording->measured = made_up_trace(events);
    Scene scene;
    show_program(scene, {.recording = "made-up.json"});
    switch_view(scene, view_named("timeline"));
    Progress progress;
    const double before = cpu_milliseconds();
    Subject subject = examine_with(
        scene, {{scene.program.source, std::shared_ptr<const Recording>(recording)}}, {}, progress);
    indexing +=
        fmt::format("\n{} events are indexed in {:.0f} ms of CPU time, with a peak of {} MB.",
                    grouped(events), cpu_milliseconds() - before, peak_megabytes());
    const double whole = timeline::sight_of(subject).whole.length();
    Application app(std::move(subject), {.size = glm::ivec2(1280, 720)}, renderer);
    glfwSwapInterval(0);
    time_pan(app, events, whole, whole);
    for (const double length : {1e6, 1e5, 1e4, 3e3, 1e3, 1e2, 1.0}) {
      if (length < whole && events > 1'000) time_pan(app, events, length, whole);
    }
  }
  fmt::print("{}\n", indexing);
}

}  // namespace dim3viz
