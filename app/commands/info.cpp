#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/progress_line.h"
#include "app/commands/recording_info.h"
#include "app/commands/report.h"
#include "base/numbers.h"
#include "launch/notation.h"
#include "profile/open.h"
#include "volume/open.h"

namespace dim3viz {
namespace {

/// The side of the subject that a direction is nearest to.
std::string_view side(glm::dvec3 direction) {
  const glm::dvec3 size = abs(direction);
  if (size.x >= size.y && size.x >= size.z) return direction.x > 0 ? "right" : "left";
  if (size.y >= size.z) return direction.y > 0 ? "front" : "back";
  return direction.z > 0 ? "top" : "bottom";
}

std::string axes_in_words(const glm::dmat3& directions) {
  return fmt::format("x to the {}, y to the {}, z to the {}", side(directions[0]),
                     side(directions[1]), side(directions[2]));
}

Recording open_with_progress(const std::string& file) {
  Progress progress;
  const ProgressLine line(progress);
  return open_recording(file, progress);
}

}  // namespace

int run_info(const InfoOptions& options, bool json) {
  if (!options.raw && holds_recording(options.file)) {
    if (options.probe || options.frame != 0)
      throw std::invalid_argument("--probe and --frame are for a volume. Leave them out.");
    print_recording_info(open_with_progress(options.file), json);
    return 0;
  }
  Progress progress;
  const Volume volume = open_volume(options.file, options.raw, progress, options.frame);
  const double probed = options.probe ? volume.at(*options.probe) : 0;
  const Statistics values = statistics(volume);
  if (json) {
    Json report{{"size", json_triple(volume.size)},
                {"type", name_of(volume.type)},
                {"spacing", json_triple(volume.spacing)},
                {"directions", nullptr},
                {"frames", volume.frames},
                {"min", values.min},
                {"max", values.max},
                {"mean", values.mean},
                {"probe", nullptr},
                {"note", nullptr}};
    if (volume.oriented) {
      report["directions"] = {json_triple(volume.directions[0] + 0.0),
                              json_triple(volume.directions[1] + 0.0),
                              json_triple(volume.directions[2] + 0.0)};
    }
    if (!volume.note.empty()) report["note"] = volume.note;
    if (options.probe) report["probe"] = probed;
    print_json(report);
    return 0;
  }
  print_row("Size", fmt::format("{} ({})", join(volume.size, 3, " × "),
                                counted(volume.voxel_count(), "voxel")));
  print_row("Type", name_of(volume.type));
  print_row("Spacing", fmt::format("{:.7g} × {:.7g} × {:.7g}", volume.spacing.x, volume.spacing.y,
                                   volume.spacing.z));
  if (volume.oriented) print_row("Axes", axes_in_words(volume.directions));
  print_row("Frames", volume.frames == 1
                          ? "1"
                          : fmt::format("{} (the values below are those of frame {})",
                                        volume.frames, options.frame));
  print_row("Values",
            fmt::format("{:.7g} to {:.7g}, mean {:.7g}", values.min, values.max, values.mean));
  if (options.probe) print_row("Probe", fmt::format("{} is {:.7g}", tuple(*options.probe), probed));
  if (!volume.note.empty()) print_row("Note", volume.note);
  return 0;
}

}  // namespace dim3viz
