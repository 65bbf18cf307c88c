#include <fmt/format.h>
#include <unistd.h>
#include <csignal>
#include <thread>
#include "app/commands/commands.h"
#include "app/commands/report.h"
#include "display/window_path.h"
#include "export/saved_scene.h"

namespace dim3viz {
namespace {

std::atomic<bool> interrupted = false;

/// Shows a long export's progress on a terminal, and cancels it on a signal, so that its unfinished
/// file is removed.
class Watcher {
 public:
  explicit Watcher(Progress& progress)
      : thread_([&progress](const std::stop_token& stop) { watch(progress, stop); }) {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
  }

 private:
  static void watch(Progress& progress, const std::stop_token& stop) {
    constexpr int quiet_ticks = 50;
    const bool terminal = isatty(STDERR_FILENO) == 1;
    int tick = 0;
    for (; !stop.stop_requested();
         ++tick, std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
      if (interrupted) progress.cancel();
      if (terminal && tick >= quiet_ticks && tick % 10 == 0)
        fmt::print(stderr, "\r{:3.0f}% (Ctrl+C cancels)", 100 * progress.fraction());
    }
    if (terminal && tick > quiet_ticks) fmt::print(stderr, "\r{:24}\r", "");
  }

  std::jthread thread_;
};

/// Returns the path that finished the picture.
RenderPath write_figure(const Subject& subject, Format format, const ExportSettings& settings,
                        RenderPath renderer, OutputFile& file, Progress& progress) {
  std::optional<GlWindow> window;
  if (renderer == RenderPath::interop) open_hidden_window(window, renderer);
  const PathChoice choice = window ? choose_window_path(renderer) : choose_host_path(renderer);
  const auto device =
      window && choice.device ? make_interop_painter(*choice.device) : make_painter(choice);
  BandPainter painter(*device);
  const std::string notice = write_export(subject, format, settings, painter, file, progress);
  for (const std::string& line :
       {subject.volume ? subject.volume->note : "", device->notice(), notice})
    if (!line.empty()) fmt::print(stderr, "dim3viz: {}\n", line);
  if (painter.failure().empty()) return choice.path;
  fmt::print(stderr, "dim3viz: the GPU failed, so the CPU finished the picture: {}\n",
             painter.failure());
  return RenderPath::cpu;
}

}  // namespace

int run_export(const Subject& subject, const ExportOptions& options, RenderPath renderer,
               bool json) {
  const auto format = format_of(options.output);
  if (!format) {
    throw std::invalid_argument(
        fmt::format("Cannot write {}: that format is unknown. End the name in .png, .svg, .pdf or "
                    ".gif, or in .json for the scene.",
                    options.output));
  }
  const Animation& animation = options.settings.animation;
  if (format != Format::gif && (!animation.what.empty() || animation.frames || animation.seconds))
    throw std::invalid_argument("Only a GIF is animated. End the name in .gif.");

  Progress progress;
  const Watcher watcher(progress);
  OutputFile file(options.output);
  Json report{{"output", options.output}};
  if (format == Format::json) {
    write_scene(subject.scene, file);
  } else {
    const glm::ivec2 size = options.settings.size_for(*format);
    report["size"] = {size.x, size.y};
    report["renderer"] =
        name_of(write_figure(subject, *format, options.settings, renderer, file, progress));
  }
  file.commit();

  if (json) {
    report["findings"] = json_findings(subject.findings);
    print_json(report);
    return 0;
  }
  for (const Finding& finding : subject.findings) {
    if (finding.severity != Severity::note) print_finding(stderr, finding);
  }
  return 0;
}

}  // namespace dim3viz
