#pragma once

#include <optional>
#include "figure/geometry.h"
#include "launch/mapping.h"

namespace dim3viz {

/// The data, and the threads past its edge, set out flat: a line wraps like text, and slices stand
/// side by side. Each element is a cell, and positions count cells.
class Sheet {
 public:
  using Cell = glm::vec<2, std::uint64_t>;

  /// A line wraps after `row` elements, or if that is 0, wherever suits the blocks.
  Sheet(const Assignment& assignment, Size3 data, std::uint64_t row = 0);

  /// The elements that have a cell, on each axis.
  Size3 extent() const { return extent_; }
  bool wraps() const { return wraps_; }
  /// The grid reaches so far past the data that not all of it is shown.
  bool cropped() const { return cropped_; }

  Cell size() const { return panels_ * pitch() - Cell(gap_.x, 0); }
  Cell panel() const { return panel_; }
  Cell panels() const { return panels_; }
  Cell pitch() const { return panel_ + gap_; }
  /// Where the first panel starts: slices have room for a name above them.
  Cell origin() const { return {0, gap_.y}; }

  Cell cell_of(Size3 element) const;
  std::optional<Size3> element_at(Cell cell) const;

 private:
  Size3 extent_{1};
  Cell panel_{1}, panels_{1}, gap_{0};
  bool wraps_ = false;
  bool cropped_ = false;
};

}  // namespace dim3viz
