#pragma once

// What the two ways of laying out panels share.

#include "views/kernel/panels.h"

namespace dim3viz {

inline constexpr glm::vec2 sheet_gap{10, 20};

struct PanelScale {
  float cell = 1;         ///< The height of a small array's cells.
  bool numbered = false;  ///< Cells are widened to hold their numbers.
};

using PanelPlaces = std::vector<PanelPlace>;

/// With its corner at the origin, and no wider than `room`.
PanelPlace arrange_panel(const Panel& panel, PanelScale scale, float room);

/// A matrix whose cells have exactly this size.
PanelPlace arrange_matrix(const Panel& panel, glm::vec2 pitch);

/// Left to right, in shelves. Returns the size that they take.
glm::vec2 shelve(std::span<PanelPlace> places, const Box& area);

/// A on the left of C and B above it, with the other panels in the corner between A and B. Empty if
/// they do not fit.
PanelPlaces arrange_product(const PanelSet& set, PanelScale scale);

}  // namespace dim3viz
