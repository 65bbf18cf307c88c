#pragma once

#include "views/parts/page.h"

namespace dim3viz {

/// A very short one has no head.
inline void add_flow_arrow(Page& page, glm::vec2 from, glm::vec2 to, Colour colour, float width,
                           float head) {
  page.add(Path{{from, to}, colour, width});
  if (head <= 0 || distance(from, to) < 12) return;
  const glm::vec2 back = normalize(from - to) * head, side = glm::vec2(back.y, -back.x) * 0.45F;
  page.add(Path{{to + back + side, to, to + back - side}, colour, width});
}

}  // namespace dim3viz
