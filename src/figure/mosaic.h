#pragma once

#include <functional>
#include <optional>
#include <vector>
#include "figure/geometry.h"
#include "launch/dim3.h"

namespace dim3viz {

/// A box cut into equal cells, each of one colour. Views list only what is in sight, and no cells
/// much smaller than a unit, so its cost follows the page and not the data.
struct Mosaic {
  Box box;
  glm::ivec2 size{1};
  std::vector<std::uint32_t> cells;  ///< Row by row. Bytes R, G, B, A, not premultiplied.
  float gap = 0;                     ///< Left clear between cells.
  bool is_photo = false;             ///< Vector formats embed it as an image.

  /// The element of the data that is drawn at a point, for the mouse.
  std::function<std::optional<Size3>(glm::vec2)> element_at;

  glm::vec2 pitch() const { return box.size() / glm::vec2(size); }
};

}  // namespace dim3viz
