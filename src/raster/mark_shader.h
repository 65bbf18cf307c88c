#pragma once

#include <map>
#include <tuple>

#include "figure/figure.h"
#include "raster/tables.h"

namespace dim3viz {

/// One box, stroke or glyph, in pixels.
struct alignas(16) Mark {
  enum class Kind : std::uint8_t { box, segment, glyph };

  Region region;   ///< Nothing outside it is touched.
  glm::vec2 a{0};  ///< A box's centre, a segment's start, or a glyph's top left corner.
  glm::vec2 b{0};  ///< A box's half size, a segment's end, or a glyph's size.
  float radius = 0;
  float stroke = 0;
  Pixel colour = 0;
  Kind kind = Kind::box;
  Table<std::uint8_t> coverage;

  /// To the edge of a box or segment; negative inside.
  HOST_DEVICE float distance(glm::vec2 point) const {
    if (kind == Kind::segment) {
      const glm::vec2 along = b - a;
      const float t = saturate(dot(point - a, along) / glm::max(dot(along, along), 1e-12F));
      return length(point - a - along * t) - radius;
    }
    const glm::vec2 outside = abs(point - a) - b + radius;
    const float to_edge =
        length(max(outside, 0.0F)) + glm::min(glm::max(outside.x, outside.y), 0.0F) - radius;
    return stroke > 0 ? fabsf(to_edge) - stroke / 2 : to_edge;
  }

  /// How much of a pixel of `region` the mark covers.
  HOST_DEVICE float covers(glm::ivec2 pixel, const std::byte* tables) const {
    if (kind != Kind::glyph) return saturate(0.5F - distance(glm::vec2(pixel) + 0.5F));
    const glm::ivec2 at = pixel - glm::ivec2(a);
    return static_cast<float>(coverage.in(tables)[at.y * static_cast<int>(b.x) + at.x]) *
           (1.0F / 255);
  }
};

/// Draws a run of rectangles, paths and text. They are sorted into tiles, so a pixel looks only at
/// the few that are near it.
struct MarkShader {
  static constexpr int tile = 16;

  Table<Mark> marks;
  Table<unsigned> starts;  ///< Where each tile's list begins in `lists`, and where the last ends.
  Table<unsigned> lists;
  Region region;
  int tiles_across = 0;

  /// Calls `visit(mark)`, back to front, for the marks near the tile that holds `pixel`.
  template <class Visit>
  HOST_DEVICE void for_marks_near(glm::ivec2 pixel, const std::byte* tables,
                                  const Visit& visit) const {
    const glm::ivec2 index = (pixel - region.min) / int{tile};
    const unsigned* start = starts.in(tables) + (index.y * tiles_across + index.x);
    for (unsigned i = start[0]; i < start[1]; ++i) visit(marks.in(tables)[lists.in(tables)[i]]);
  }

  template <class Resources>
  HOST_DEVICE Shade shade(glm::ivec2 pixel, const Resources& resources) const {
    Shade result(0);
    for_marks_near(pixel, resources.tables, [&](const Mark& mark) {
      if (mark.region.contains(pixel))
        result = over(unpack(mark.colour) * mark.covers(pixel, resources.tables), result);
    });
    return result;
  }
};

/// Collects primitives until something of another kind has to be drawn over them.
class MarkList {
 public:
  MarkList(float pixels_per_unit, Tables& tables) : scale_(pixels_per_unit), tables_(&tables) {}

  void add(const Rect& rect, const Region& clip);
  void add(const Path& path, const Region& clip);
  void add(const Text& text, const Region& clip);

  bool empty() const { return marks_.empty(); }

  /// A shader for what was added since the last call.
  MarkShader take();

 private:
  struct Glyph {
    glm::ivec2 size{0};
    glm::ivec2 corner{0};
    Table<std::uint8_t> coverage;
  };

  void add(Mark mark, const Box& bounds, const Region& clip);
  const Glyph& glyph(char32_t character, Font font, float shift, bool upward);

  float scale_;
  Tables* tables_;
  std::vector<Mark> marks_;
  std::map<std::tuple<char32_t, Face, float, float, bool>, Glyph> glyphs_;
};

}  // namespace dim3viz
