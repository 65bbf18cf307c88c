#pragma once

// What a page says about the place under the pointer, worked out beforehand.

#include "figure/figure.h"
#include "subject/subject.h"

namespace dim3viz::web {

struct ReadOut {
  std::string text;              ///< Empty if there is nothing to say.
  std::optional<unsigned> step;  ///< Where a click takes the timeline.

  bool operator==(const ReadOut&) const = default;
};

/// A part of a figure in columns and rows, with one read-out where each two cross.
struct HoverGrid {
  /// Where it starts and ends. Fine cells are sampled, so there may be room between two.
  using Band = glm::vec2;

  Box box;
  std::vector<Band> columns, rows;
  std::function<ReadOut(glm::vec2)> at;
};

/// Back to front, with about `most` cells in all. They refer to the figure and the subject.
std::vector<HoverGrid> hover_grids(const Figure& figure, const Subject& subject, std::size_t most);

}  // namespace dim3viz::web
