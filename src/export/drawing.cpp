#include "export/drawing.h"

#include <algorithm>

#include "export/cell_shapes.h"

namespace dim3viz {
namespace {

/// Paints one item alone. Bitmaps are held whole, so they have a limit of their own.
Bitmap painted(const Figure& figure, const Figure::Item& item, glm::ivec2 pixels,
               BandPainter& painter, Progress& progress) {
  constexpr int longest = 4096;
  if (const int side = std::max(pixels.x, pixels.y); side > longest)
    pixels = max(pixels * longest / side, 1);
  const Frame frame =
      prepare_frame({.size = figure.size, .items = {item}}, pixels, best_sampling, true);
  const float scale = static_cast<float>(pixels.x) / figure.size.x;
  const Region region =
      Region{floor(item.clip.min * scale), ceil(item.clip.max * scale)}.within(frame.whole());
  if (region.empty()) return {.size = {1, 1}, .pixels = {0}};
  Bitmap bitmap{.box = {glm::vec2(region.min) / scale, glm::vec2(region.max) / scale},
                .size = region.size()};
  int y = 0;
  painter.paint(frame, [&](std::span<const Pixel> rows, double done) {
    for (; !rows.empty(); rows = rows.subspan(pixels.x), ++y) {
      if (y >= region.min.y && y < region.max.y)
        bitmap.pixels.insert(bitmap.pixels.end(), rows.begin() + region.min.x,
                             rows.begin() + region.max.x);
    }
    progress.report(done);
  });
  return bitmap;
}

}  // namespace

std::string portable_text(std::string_view text) {
  std::u32string characters;
  for (const char32_t c : decode_utf8(text)) {
    const bool reserved =
        (c >= 0xd800 && c < 0xe000) || (c >= 0xfdd0 && c < 0xfdf0) || (c & 0xfffeU) == 0xfffe;
    characters += (c < ' ' && c != '\n') || reserved || c > 0x10ffff ? U'\ufffd' : c;
  }
  return encode_utf8(characters);
}

Drawing make_drawing(const Figure& figure, glm::ivec2 pixels, bool transparent,
                     BandPainter& painter, Progress& progress, std::size_t most_shapes) {
  Drawing drawing{.size = figure.size,
                  .background = transparent ? std::nullopt : std::optional(figure.background)};
  std::size_t count = figure.items.size();
  for (const Figure::Item& item : figure.items) {
    if (item.clip.empty()) continue;
    const auto clip =
        item.clip.contains(Box{{0, 0}, figure.size}) ? std::nullopt : std::optional(item.clip);
    if (drawing.groups.empty() || drawing.groups.back().clip != clip)
      drawing.groups.push_back({clip});
    std::vector<Shape>& shapes = drawing.groups.back().shapes;
    std::visit(
        [&]<class P>(const P& primitive) {
          if constexpr (std::is_same_v<P, Rect> || std::is_same_v<P, Path> ||
                        std::is_same_v<P, Text>) {
            shapes.emplace_back(primitive);
          } else {
            if constexpr (requires { cell_shapes(primitive, item.clip); }) {
              auto cells = cell_shapes(primitive, item.clip);
              if (cells && count + cells->size() <= most_shapes) {
                count += cells->size();
                std::ranges::move(*cells, std::back_inserter(shapes));
                return;
              }
              drawing.too_detailed = true;
            }
            shapes.emplace_back(painted(figure, item, pixels, painter, progress));
          }
        },
        item.primitive);
  }
  return drawing;
}

}  // namespace dim3viz
