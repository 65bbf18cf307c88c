#pragma once

#include <optional>

#include "figure/figure.h"

namespace dim3viz {

/// What is drawn at a point of a figure, found by the code that drew it.
struct Pick {
  glm::dvec3 position{0};        ///< In the model's coordinates.
  std::optional<Thread> thread;  ///< Empty for an unused lane, and for a voxel that none reaches.
  std::optional<Dim3> voxel;
  std::optional<Size3> element;  ///< Of a mosaic, whose figure explains it.
};

std::optional<Pick> pick(const Figure& figure, glm::vec2 point);

}  // namespace dim3viz
