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

  float number_width = 0;  ///< That a cell needs for its label. 0 if labels are not worth room.
  bool has_axes = true;
  bool title_below = false;
  bool transposed = false;  ///< Its indices run down the columns.
  bool is_ruled = false;    ///< Lines will be drawn between its cells.
};

/// Cells that are lower than this have no numbers.
inline constexpr float least_numbered_cell = 14;

/// For `Panel::number_width`, from the number with the most digits before its point.
float number_room(double longest, bool has_fractions, const Extent& shown);

/// The panels of one figure, and the room that they have.
struct PanelSet {
  std::vector<Panel> panels;
  Box area;
  bool is_product = false;  ///< The first three are A, B and C of C = A B.
  std::size_t tiles = 0;    ///< So many after those are the copies of their tiles.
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

  bool transposed = false;

  Size3 position_of(std::uint64_t index) const;
  Box sheet_box(std::uint64_t sheet) const;
  std::optional<std::uint64_t> index_at(std::uint64_t sheet, std::uint64_t column,
                                        std::uint64_t row) const;

  /// Empty if the element is not drawn.
  std::optional<Box> box_of(std::uint64_t index) const;
  std::optional<glm::vec2> centre_of(std::uint64_t index) const;

  /// Of as much as is drawn of a part of a matrix.
  std::optional<Box> box_of(const Extent& part) const;

  /// How many cells of a sheet are drawn across and down, and the element that one of those shows.
  glm::ivec2 samples() const;
  std::optional<std::uint64_t> sample_at(std::uint64_t sheet, glm::ivec2 sample) const;

  /// Whether cells are too small to draw each.
  bool sampled() const;
};

/// With the largest cells that let all fit, with their numbers if that is possible. If none do, the
/// last panels are left out.
std::vector<PanelPlace> place_panels(const std::vector<Panel>& panels, const Box& area);

/// The same in what remains of the page. Two figures side by side get the same cells.
std::vector<PanelPlace> place_panels(Page& page, PanelSet set);

void add_panel(Page& page, const Panel& panel, const PanelPlace& place);

}  // namespace dim3viz
