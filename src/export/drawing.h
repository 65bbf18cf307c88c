#pragma once

// A figure as the shapes that vector formats have.

#include "base/progress.h"
#include "export/band_painter.h"

namespace dim3viz {

/// A face of a cube.
struct Quad {
  std::array<glm::vec2, 4> corners{};
  Colour fill{0};
  Colour edge{0};
  float edge_width = 0;
};

struct Bitmap {
  Box box;
  glm::ivec2 size{0};
  std::vector<Pixel> pixels;  ///< Premultiplied.
  bool smooth = true;         ///< Or its pixels are squares.
};

using Shape = std::variant<Rect, Path, Text, Quad, Bitmap>;

struct Drawing {
  static constexpr std::size_t most_shapes = 200000;

  struct Group {
    std::optional<Box> clip;
    std::vector<Shape> shapes;
  };

  glm::vec2 size{0};
  std::optional<Colour> background;
  std::vector<Group> groups;  ///< Back to front.
  bool too_detailed = false;  ///< Some cells are a bitmap, because they would pass `most_shapes`.
};

/// With U+FFFD for bytes that are not UTF-8, and for characters that XML or PDF cannot hold.
std::string portable_text(std::string_view text);

/// Volumes become bitmaps, at the resolution of a picture of `pixels`.
Drawing make_drawing(const Figure& figure, glm::ivec2 pixels, bool transparent,
                     BandPainter& painter, Progress& progress,
                     std::size_t most_shapes = Drawing::most_shapes);

}  // namespace dim3viz
