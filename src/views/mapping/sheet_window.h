#pragma once

#include "figure/figure.h"
#include "views/mapping/sheet.h"

namespace dim3viz {

/// The part of a sheet that is in sight, and where it is on the page. Where elements are too small
/// to see, one sample stands for a square of them.
class SheetWindow {
 public:
  SheetWindow(const Sheet& sheet, const Viewport& viewport);

  const Sheet& sheet() const { return sheet_; }
  const Box& area() const { return area_; }
  /// Figure units per cell. A sliver of a sheet is stretched, or it would vanish.
  glm::dvec2 scale() const { return scale_; }
  bool shows_each_element() const { return group_ == Sheet::Cell(1); }

  glm::dvec2 position_at(glm::vec2 point) const {
    return target_ + (glm::dvec2(point) - centre_) / scale_;
  }
  /// Cut off some way outside the area, so that it fits a float.
  glm::vec2 point_at(glm::dvec2 position) const;
  Box box_of(Size3 element) const;
  std::optional<Size3> element_at(glm::vec2 point) const;

  glm::ivec2 samples() const { return samples_; }
  Sheet::Cell cell_of(glm::ivec2 sample) const;
  /// The top left corner of a sample, or with `samples()` the bottom right one of them all.
  glm::vec2 corner_of(glm::ivec2 sample) const;

 private:
  Sheet sheet_;
  Box area_;
  glm::dvec2 target_{0}, centre_{0}, scale_{1};
  Sheet::Cell group_{1}, first_{0};
  glm::ivec2 samples_{0};
};

}  // namespace dim3viz
