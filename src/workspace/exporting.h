#pragma once

#include "base/output_file.h"
#include "export/band_painter.h"
#include "export/format.h"
#include "figure/crop.h"
#include "scene/animation.h"
#include "subject/subject.h"

namespace dim3viz {

/// What `draw` lays a figure out for.
struct OnScreen {
  glm::ivec2 pixels{0};
  TextSize text = TextSize::normal;
};

struct ExportSettings {
  std::optional<glm::ivec2> size;
  bool transparent = false;
  Animation animation;
  /// The window's figure. With it, the export is that very figure, scaled to fit the size.
  std::optional<OnScreen> screen;

  /// GIFs are smaller unless a size is given.
  glm::ivec2 size_for(Format format) const {
    return size.value_or(format == Format::gif ? glm::ivec2(1280, 720) : glm::ivec2(1920, 1080));
  }

  OnScreen screen_for(Format format) const { return screen.value_or(OnScreen{size_for(format)}); }
};

/// A figure with the proportions of its pixels.
struct SizedFigure {
  Figure figure;
  glm::ivec2 size{0};
};

/// Scales a figure to fit `size`. The result is cropped if there is a `crop`, and else has that
/// size.
SizedFigure sized_for_export(Figure figure, glm::ivec2 size, const std::optional<Crop>& crop);

/// Empty unless the scene is bare.
std::optional<Crop> crop_of(const Figure& figure, const Scene& scene);

/// What the user should know about a figure's export, or "". See `Drawing::too_detailed`.
std::string notice_about(const Figure& figure, bool too_detailed = false);

/// As `write_export`, for a PNG, SVG or PDF of a figure that has been drawn already.
std::string write_figure(const Figure& figure, const Scene& scene, Format format,
                         const ExportSettings& settings, BandPainter& painter, OutputFile& file,
                         Progress& progress, glm::ivec2* written = nullptr);

/// Writes the subject in any format, and leaves the file to be committed. Returns what the user
/// should know about the result, or "". `written` gets the picture's size, which a crop reduces.
std::string write_export(const Subject& subject, Format format, const ExportSettings& settings,
                         BandPainter& painter, OutputFile& file, Progress& progress,
                         glm::ivec2* written = nullptr);

}  // namespace dim3viz
