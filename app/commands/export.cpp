#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/report.h"
#include "display/gl_window.h"
#include "display/window_path.h"
#include "export/png_file.h"
#include "export/saved_scene.h"
#include "launch/notation.h"
#include "views/views.h"

namespace dim3viz {

namespace {

/// Returns the path that finished the picture.
RenderPath write_picture(const Subject& subject, const ExportOptions& options, RenderPath renderer,
                         OutputFile& file) {
  std::optional<GlWindow> window;
  if (renderer == RenderPath::interop) {
    try {
      window.emplace(glm::ivec2(64), false);
    } catch (const std::runtime_error&) {
      throw unavailable(renderer, "it needs a display with OpenGL");
    }
  }
  PathChoice choice = window ? choose_window_path(renderer) : choose_host_path(renderer);
  const auto painter =
      window && choice.device ? make_interop_painter(*choice.device) : make_painter(choice);

  Progress progress;
  const Frame frame =
      prepare_frame(draw(subject, options.size), options.size, best_sampling, options.transparent);
  if (const std::string failure = write_png(frame, subject.scene, *painter, file, progress);
      !failure.empty()) {
    fmt::print(stderr, "dim3viz: the GPU failed, so the CPU finished the picture: {}\n", failure);
    choice.path = RenderPath::cpu;
  }
  return choice.path;
}

}  // namespace

int run_export(const Subject& subject, const ExportOptions& options, RenderPath renderer,
               bool json) {
  const bool picture = folded(options.output).ends_with(".png");
  if (!picture && !folded(options.output).ends_with(".json")) {
    throw std::invalid_argument(fmt::format(
        "Cannot write {}: that format is unknown. End the name in .png, or in .json for the scene.",
        options.output));
  }
  OutputFile file(options.output);
  Json report{{"output", options.output}};
  if (picture) {
    report["size"] = {options.size.x, options.size.y};
    report["renderer"] = name_of(write_picture(subject, options, renderer, file));
  } else {
    write_scene(subject.scene, file);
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
