#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/report.h"
#include "launch/notation.h"
#include "volume/open.h"

namespace dim3viz {

int run_info(const InfoOptions& options, bool json) {
  Progress progress;
  const Volume volume = open_volume(options.file, options.raw, progress);
  const double probed = options.probe ? volume.at(*options.probe) : 0;
  const Statistics values = statistics(volume);
  if (json) {
    Json report{{"size", json_triple(volume.size)},
                {"type", name_of(volume.type)},
                {"spacing", json_triple(volume.spacing)},
                {"frames", volume.frames},
                {"min", values.min},
                {"max", values.max},
                {"mean", values.mean},
                {"probe", nullptr}};
    if (options.probe) report["probe"] = probed;
    print_json(report);
    return 0;
  }
  print_row("Size", fmt::format("{} ({})", join(volume.size, 3, " × "),
                                counted(volume.voxel_count(), "voxel")));
  print_row("Type", name_of(volume.type));
  print_row("Spacing", fmt::format("{:.7g} × {:.7g} × {:.7g}", volume.spacing.x, volume.spacing.y,
                                   volume.spacing.z));
  print_row("Frames", fmt::format("{}{}", volume.frames,
                                  volume.frames > 1 ? " (the values below are the first's)" : ""));
  print_row("Values",
            fmt::format("{:.7g} to {:.7g}, mean {:.7g}", values.min, values.max, values.mean));
  if (options.probe) print_row("Probe", fmt::format("{} is {:.7g}", tuple(*options.probe), probed));
  return 0;
}

}  // namespace dim3viz
