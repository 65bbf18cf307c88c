#pragma once

// Edges and labelled axes for a box seen in 3D.

#include <array>

#include "views/parts/page.h"

namespace dim3viz {

/// `count` equal steps along one axis. Step i is labelled i, at `start + i * pitch`.
struct BoxAxis {
  std::string title;
  double start = 0;
  double pitch = 1;
  std::uint64_t count = 0;
};

/// Labels each axis along an edge of the box's outline, as far as the labels fall inside `area`.
void add_box_axes(Page& page, const Projection& projection, const Bounds& box,
                  const std::array<BoxAxis, 3>& axes, const Box& area);

/// The axis that a direction lies closest to.
int main_axis(glm::dvec3 direction);

enum class Edges : std::uint8_t { all, far, near };

void add_box_edges(Page& page, const Projection& projection, const Bounds& box, Edges which,
                   Colour colour, float width, const Box& clip);

}  // namespace dim3viz
