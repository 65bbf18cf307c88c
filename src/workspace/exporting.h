#pragma once

#include "base/output_file.h"
#include "export/band_painter.h"
#include "export/format.h"
#include "scene/animation.h"
#include "subject/subject.h"

namespace dim3viz {

struct ExportSettings {
  std::optional<glm::ivec2> size;
  bool transparent = false;
  Animation animation;

  /// GIFs are smaller unless a size is given.
  glm::ivec2 size_for(Format format) const {
    return size.value_or(format == Format::gif ? glm::ivec2(1280, 720) : glm::ivec2(1920, 1080));
  }
};

/// What the user should know about a figure's export, or "". See `Drawing::too_detailed`.
std::string notice_about(const Figure& figure, bool too_detailed = false);

/// As `write_export`, for a PNG, SVG or PDF of a figure that has been drawn already.
std::string write_figure(const Figure& figure, const Scene& scene, Format format,
                         const ExportSettings& settings, BandPainter& painter, OutputFile& file,
                         Progress& progress);

/// Writes the subject in any format, and leaves the file to be committed. Returns what the user
/// should know about the result, or "".
std::string write_export(const Subject& subject, Format format, const ExportSettings& settings,
                         BandPainter& painter, OutputFile& file, Progress& progress);

}  // namespace dim3viz
