#pragma once

#include "figure/geometry.h"

namespace dim3viz {

/// Where the figure is in the window.
struct Placement {
  Placement(const Box& in_window, glm::vec2 figure_size)
      : box(in_window), to_units(max(figure_size, 1.0F) / max(in_window.size(), 1.0F)) {}

  glm::vec2 to_figure(glm::vec2 place) const { return (place - box.min) * to_units; }
  Box to_window(const Box& part) const {
    return {box.min + part.min / to_units, box.min + part.max / to_units};
  }

  Box box;
  glm::vec2 to_units;
};

}  // namespace dim3viz
