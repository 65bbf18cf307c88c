#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/report.h"
#include "display/gl_window.h"
#include "display/window_path.h"
#include "export/png_file.h"
#include "launch/notation.h"
#include "views/views.h"

namespace dim3viz {

int run_export(const Subject& subject, const ExportOptions& options, RenderPath renderer,
               bool json) {
  if (!folded(options.output).ends_with(".png")) {
    throw std::invalid_argument(fmt::format(
        "Cannot write {}: the only format is PNG. End the name in .png.", options.output));
  }
  OutputFile file(options.output);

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
  if (const std::string failure = write_png(frame, *painter, file, progress); !failure.empty()) {
    fmt::print(stderr, "dim3viz: the GPU failed, so the CPU finished the picture: {}\n", failure);
    choice.path = RenderPath::cpu;
  }
  file.commit();

  if (json) {
    print_json({{"output", options.output},
                {"size", {options.size.x, options.size.y}},
                {"renderer", name_of(choice.path)},
                {"findings", json_findings(subject.findings)}});
    return 0;
  }
  for (const Finding& finding : subject.findings) {
    if (finding.severity != Severity::note) print_finding(stderr, finding);
  }
  return 0;
}

}  // namespace dim3viz
