#pragma once

// A picture as data. Views make figures; back ends draw them without knowing the view.

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "figure/font.h"
#include "figure/lattice.h"
#include "figure/mosaic.h"
#include "figure/solid.h"
#include "figure/volume_picture.h"

namespace dim3viz {

struct Rect {
  Box box;
  Colour colour{0};
  float radius = 0;
  float stroke = 0;  ///< The width of an outline centred on the edge; 0 fills the box.
  float opacity = 1;
};

/// Straight pieces with round ends.
struct Path {
  std::vector<glm::vec2> points;
  Colour colour{0};
  float width = 1;
};

struct Text {
  std::string text;
  glm::vec2 pen{0};  ///< Where the baseline starts.
  Font font;
  Colour colour{0};
  bool upward = false;
  float anchor = 0;  ///< The point along it that was put in place: 0 is its start, and 1 its end.

  /// From the baseline to the top of the capitals.
  Box box() const {
    const float length = width(text, font);
    if (upward) return {pen - glm::vec2(font.cap_height(), length), pen};
    return {pen - glm::vec2(0, font.cap_height()), pen + glm::vec2(length, 0)};
  }
};

using Primitive = std::variant<Rect, Path, Text, Mosaic, Lattice, Solid, VolumePicture>;

/// How the main picture is framed: what panning and zooming start from.
struct Viewport {
  Box area;
  Projection projection;
  glm::dvec3 extent{1};  ///< Of the whole model.
  glm::dvec3 cut{0};
  double fit_scale = 1;  ///< `projection.scale` at a zoom of 1.
  double min_scale = 1;
  double max_scale = 1;
  bool orbits = false;
  bool fixed = false;  ///< There is nothing to pan or zoom.
};

/// A part of a figure that answers the mouse. Nothing of it is drawn.
struct Link {
  struct Target {
    std::string hint;
    std::map<std::string, std::string, std::less<>>
        changes;                      ///< To the scene's fields, by a click.
    std::optional<glm::dvec3> place;  ///< What the wheel zooms towards, as `Camera::centre`.
  };

  Box box;
  std::function<std::optional<Target>(glm::vec2)> at;
  bool scrubs = false;  ///< A drag clicks all along its way.
};

/// Where the user's own words are, so that they can be edited in place.
struct WordsPlace {
  enum class Kind : std::uint8_t { title, caption, callout };

  Kind kind = Kind::title;
  std::size_t callout = 0;  ///< Its place among the scene's.
  Box box;
};

struct Figure {
  struct Item {
    Primitive primitive;
    Box clip;
  };

  glm::vec2 size{0};
  Colour background{1};
  std::vector<Item> items;  ///< Back to front.
  std::vector<Link> links;  ///< The same.
  std::vector<WordsPlace> words;
  std::vector<Box> asides;  ///< Strips of words or keys, which a crop moves up to the picture.
  Viewport viewport;
  std::size_t hidden_callouts = 0;  ///< Their targets are not in the picture.
};

enum class TextSize : std::uint8_t { normal, large };

/// A figure is at least 960 x 720 units, so its text grows with the picture. Large text leaves 600.
inline float pixels_per_unit(glm::ivec2 pixels, TextSize text = TextSize::normal) {
  const glm::vec2 scale = glm::vec2(pixels) / glm::vec2(960, text == TextSize::large ? 600 : 720);
  return glm::min(scale.x, scale.y);
}

/// In units. It is exactly the same for all pictures with the same proportions.
inline glm::vec2 page_size(glm::ivec2 pixels, TextSize text = TextSize::normal) {
  const glm::dvec2 least(960, text == TextSize::large ? 600 : 720), size(pixels);
  return max(least, glm::dvec2(size.x * least.y / size.y, size.y * least.x / size.x));
}

}  // namespace dim3viz
