#include "workspace/exporting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>
#include <set>
#include "base/numbers.h"
#include "base/text.h"
#include "export/gif_file.h"
#include "export/pdf_file.h"
#include "export/png_file.h"
#include "export/saved_scene.h"
#include "export/svg_file.h"
#include "scene/carried.h"
#include "scene/fields.h"
#include "views/views.h"
#include "workspace/present_gpu.h"

namespace dim3viz {
namespace {

/// Returns its size.
glm::ivec2 write_animation(const Subject& subject, const ExportSettings& settings,
                           BandPainter& painter, OutputFile& file, Progress& progress) {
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

  const OnScreen screen = settings.screen_for(Format::gif);
  Stock stock = subject.stock;
  const auto figure_of = [&](const Scene& scene) {
    const Subject shown = examine_with(scene, stock, present_hardware(), progress);
    stock = shown.stock;
    return draw(shown, screen.pixels, screen.text);
  };
  std::optional<Crop> crop;
  if (subject.scene.bare) {
    crop.emplace();
    for (const Scene& scene : board.scenes) {
      progress.report(0);
      crop->include(figure_of(scene));
    }
  }

  std::optional<GifWriter> gif;
  SizedFigure frame;
  const auto count = static_cast<double>(board.scenes.size());
  for (std::size_t i = 0; i < board.scenes.size(); ++i) {
    frame = sized_for_export(figure_of(board.scenes[i]), size, crop);
    if (!gif) gif.emplace(file, frame.size);
    std::vector<Pixel> pixels;
    painter.paint(prepare_frame(frame.figure, frame.size),
                  [&](std::span<const Pixel> rows, double done) {
                    pixels.insert(pixels.end(), rows.begin(), rows.end());
                    progress.report((static_cast<double>(i) + done) / count);
                  });
    gif->add(std::move(pixels),
             board.seconds_each + (board.holds_end && i + 1 == board.scenes.size() ? 1.5 : 0));
  }
  gif.value().finish();
  return frame.size;
}

/// Names the first few characters that are drawn as empty boxes; "" if there are none.
std::string missing_characters(const Figure& figure) {
  constexpr std::size_t most_named = 5;
  std::set<char32_t> missing;
  for (const Figure::Item& item : figure.items) {
    const auto* text = std::get_if<Text>(&item.primitive);
    if (text == nullptr) continue;
    for (const char32_t character : decode_utf8(portable_text(text->text))) {
      if (character > ' ' && lacks_glyph(character, text->font.face)) missing.insert(character);
    }
  }
  std::vector<std::string> names;
  for (const char32_t character : missing | std::views::take(most_named))
    names.push_back(fmt::format("U+{:04X}", std::uint32_t{character}));
  if (missing.size() > most_named)
    names.push_back(fmt::format("or {} more", missing.size() - most_named));
  return fmt::to_string(fmt::join(names, ", "));
}

/// Adds that the file holds the kernel's source, if it does.
std::string with_carried(const std::string& notice, const Scene& scene) {
  return std::string(trimmed(notice + " " + carried_notice(scene)));
}

}  // namespace

SizedFigure sized_for_export(Figure figure, glm::ivec2 size, const std::optional<Crop>& crop) {
  const glm::vec2 scales = glm::vec2(size) / figure.size;
  const float scale = std::min(scales.x, scales.y);
  Box kept{{0, 0}, figure.size};
  if (crop) {
    kept = crop->close_up(figure);
    size = clamp(glm::ivec2(ceil(kept.size() * scale)), glm::ivec2(1), size);
  }
  const glm::vec2 units = glm::vec2(size) / scale;
  if (crop || distance(units, figure.size) > 0.01F) {
    // By whole pixels, so that edges are as sharp as on the whole page.
    const glm::vec2 corner = round((kept.centre() - units / 2.0F) * scale) / scale;
    cut_to(figure, corner, units);
  }
  return {std::move(figure), size};
}

std::optional<Crop> crop_of(const Figure& figure, const Scene& scene) {
  if (!scene.bare) return std::nullopt;
  Crop crop;
  crop.include(figure);
  return crop;
}

std::string notice_about(const Figure& figure, bool too_detailed) {
  std::vector<std::string> notices;
  if (figure.hidden_callouts > 0)
    notices.push_back(fmt::format("{} left out: the target is not in the picture.",
                                  counted(figure.hidden_callouts, "callout")));
  if (const std::string missing = missing_characters(figure); !missing.empty()) {
    notices.push_back(
        fmt::format("No font on this computer has {}, so empty boxes are drawn. Install one that "
                    "does, such as Noto Sans CJK for Chinese, Japanese and Korean.",
                    missing));
  }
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
                         Progress& progress, glm::ivec2* written) {
  const auto [framed, size] =
      sized_for_export(figure, settings.size_for(format), crop_of(figure, scene));
  if (written != nullptr) *written = size;
  if (format == Format::png) {
    write_png(prepare_frame(framed, size, best_sampling, settings.transparent), scene, painter,
              file, progress);
    return with_carried(notice_about(figure), scene);
  }
  const Drawing drawing = make_drawing(framed, size, settings.transparent, painter, progress);
  format == Format::svg ? write_svg(drawing, size, scene, file) : write_pdf(drawing, file);
  const std::string notice = notice_about(figure, drawing.too_detailed);
  return format == Format::svg ? with_carried(notice, scene) : notice;
}

std::string write_export(const Subject& subject, Format format, const ExportSettings& settings,
                         BandPainter& painter, OutputFile& file, Progress& progress,
                         glm::ivec2* written) {
  if (format == Format::json) {
    write_scene(subject.scene, file);
    return carried_notice(subject.scene);
  }
  const OnScreen screen = settings.screen_for(format);
  const Figure figure = draw(subject, screen.pixels, screen.text);
  if (format != Format::gif)
    return write_figure(figure, subject.scene, format, settings, painter, file, progress, written);
  const glm::ivec2 size = write_animation(subject, settings, painter, file, progress);
  if (written != nullptr) *written = size;
  return notice_about(figure);
}

}  // namespace dim3viz
