#pragma once

#include "figure/figure.h"

namespace dim3viz {

/// A coarse map of what has been drawn in a part of a figure.
class FreeSpace {
 public:
  FreeSpace(const Figure& figure, const Box& area);

  const Box& area() const { return area_; }

  /// How many of the map's cells in the box are drawn on.
  int covered(const Box& box) const;

  /// The length of a line that runs through words.
  float through_words(glm::vec2 from, glm::vec2 to) const;

 private:
  enum class Ink : std::uint8_t { none, picture, words };

  glm::ivec2 cell_at(glm::vec2 point) const;
  std::size_t index_of(glm::ivec2 cell) const;
  void mark(const Box& box, Ink ink);
  void mark_line(glm::vec2 from, glm::vec2 to, const Box& clip);
  void mark_model(const Projection& projection, const Bounds& bounds, const Box& box);
  void mark(const Figure::Item& item);

  Box area_;
  glm::ivec2 size_;
  std::vector<Ink> cells_;
  std::vector<int> sums_;  ///< Of the cells above and to the left of each one.
};

}  // namespace dim3viz
