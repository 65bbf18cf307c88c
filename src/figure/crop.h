#pragma once

// Where a figure has drawn something, and how to cut away the rest.

#include "figure/figure.h"

namespace dim3viz {

/// The box around a model's box on the page, as far as that is inside `clip`.
Box box_around(const Projection& projection, const Bounds& bounds, const Box& clip);

/// The box around all that the item draws. It is empty if the item is out of sight.
Box box_around(const Figure::Item& item);

/// Makes the figure the part of its page that has this corner and size, and may reach past it.
void cut_to(Figure& figure, glm::vec2 corner, glm::vec2 size);

/// The part of the page that is drawn on, in one figure or in all the frames of an animation.
class Crop {
 public:
  void include(const Figure& figure);

  /// Moves the figure's asides up to its picture, and returns the box that then holds everything.
  Box close_up(Figure& figure) const;

 private:
  std::array<Box, 3> parts_;  ///< The picture, and the asides above and below it.
};

}  // namespace dim3viz
