#include "workspace/exporting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "base/numbers.h"
#include "export/gif_file.h"
#include "export/pdf_file.h"
#include "export/png_file.h"
#include "export/saved_scene.h"
#include "export/svg_file.h"
#include "scene/fields.h"
#include "views/views.h"
#include "workspace/present_gpu.h"

namespace dim3viz {
namespace {

void write_animation(const Subject& subject, const ExportSettings& settings, BandPainter& painter,
                     OutputFile& file, Progress& progress) {
  const glm::ivec2 size = settings.size_for(Format::gif);
  if (settings.transparent)
    throw std::invalid_argument(
        "A GIF cannot have smooth edges on a clear background. Turn transparency off.");
  if (std::max(size.x, size.y) > GifWriter::longest_side)
    throw std::invalid_argument(fmt::format(
        "A GIF is at most {} pixels a side. Use a smaller size.", GifWriter::longest_side));

  Storyboard board;
  for_option("Animation",
             [&] { board = plan_animation(subject.scene, settings.animation, track_of(subject)); });

  GifWriter gif(file, size);
  Stock stock = subject.stock;
  const auto count = static_cast<double>(board.scenes.size());
  for (std::size_t i = 0; i < board.scenes.size(); ++i) {
    const Subject shown = examine_with(board.scenes[i], stock, present_hardware(), progress);
    stock = shown.stock;
    std::vector<Pixel> pixels;
    painter.paint(prepare_frame(draw(shown, size), size),
                  [&](std::span<const Pixel> rows, double done) {
                    pixels.insert(pixels.end(), rows.begin(), rows.end());
                    progress.report((static_cast<double>(i) + done) / count);
                  });
    gif.add(std::move(pixels),
            board.seconds_each + (board.holds_end && i + 1 == board.scenes.size() ? 1.5 : 0));
  }
  gif.finish();
}

}  // namespace

std::string notice_about(const Figure& figure, bool too_detailed) {
  std::vector<std::string> notices;
  if (figure.hidden_callouts > 0)
    notices.push_back(fmt::format("{} left out: the target is not in the picture.",
                                  counted(figure.hidden_callouts, "callout")));
  if (too_detailed) {
    notices.push_back(
        fmt::format("The cells would take more than {} shapes, or are finer than the page, so "
                    "they are an embedded image. Zoom in to get vectors.",
                    grouped(Drawing::most_shapes)));
  }
  return fmt::to_string(fmt::join(notices, " "));
}

std::string write_figure(const Figure& figure, const Scene& scene, Format format,
                         const ExportSettings& settings, BandPainter& painter, OutputFile& file,
                         Progress& progress) {
  const glm::ivec2 size = settings.size_for(format);
  if (format == Format::png) {
    write_png(prepare_frame(figure, size, best_sampling, settings.transparent), scene, painter,
              file, progress);
    return notice_about(figure);
  }
  const Drawing drawing = make_drawing(figure, size, settings.transparent, painter, progress);
  format == Format::svg ? write_svg(drawing, size, scene, file) : write_pdf(drawing, file);
  return notice_about(figure, drawing.too_detailed);
}

std::string write_export(const Subject& subject, Format format, const ExportSettings& settings,
                         BandPainter& painter, OutputFile& file, Progress& progress) {
  if (format == Format::json) {
    write_scene(subject.scene, file);
    return "";
  }
  const Figure figure = draw(subject, settings.size_for(format));
  if (format != Format::gif)
    return write_figure(figure, subject.scene, format, settings, painter, file, progress);
  write_animation(subject, settings, painter, file, progress);
  return notice_about(figure);
}

}  // namespace dim3viz
