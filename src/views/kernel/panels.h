#pragma once

// Arrays as grids of cells, packed into the room that there is.

#include "views/parts/page.h"

namespace dim3viz {

/// The part of an array that is drawn.
struct Extent {
  Size3 first{0}, count{1};
};

/// As the camera's zoom and centre have it.
Extent extent_in_view(Size3 size, const Camera& camera);

struct Panel {
  std::string title, type;
  std::string alarm;  ///< Under the title.
  Size3 size{1};
  Extent shown;
  float scale = 1;  ///< Of its cells, against the other panels'.

  // By index. An element that has no colour is left out.
  std::function<std::optional<Colour>(std::uint64_t)> colour;
  std::function<std::optional<double>(std::uint64_t)> label;
  std::function<Link::Target(std::uint64_t)> target;
};

/// Where a panel has its cells: in sheets, which are the slices of a 3D array.
struct PanelPlace {
  Size3 size{1};
  Extent shown;
  glm::vec2 corner{0}, outer{0};  ///< Of the whole panel.
  glm::vec2 inset{0};             ///< From the corner to the first cell.
  glm::vec2 pitch{1};
  std::uint64_t columns = 1, rows = 1;
  std::uint64_t sheets = 1, sheets_across = 1, slice_step = 1;

  Box sheet_box(std::uint64_t sheet) const;
  std::optional<std::uint64_t> index_at(std::uint64_t sheet, std::uint64_t column,
                                        std::uint64_t row) const;

  /// Empty if the element is not drawn.
  std::optional<Box> box_of(std::uint64_t index) const;

  /// Whether cells are too small to draw each.
  bool sampled() const;
};

/// With the largest cells that let all fit. If none do, the last panels are left out.
std::vector<PanelPlace> place_panels(const std::vector<Panel>& panels, const Box& area);

void add_panel(Page& page, const Panel& panel, const PanelPlace& place);

}  // namespace dim3viz
