#include "views/mapping/sheet_window.h"

namespace dim3viz {

SheetWindow::SheetWindow(const Sheet& sheet, const Viewport& viewport)
    : sheet_(sheet),
      area_(viewport.area),
      target_(viewport.projection.target),
      centre_(viewport.projection.centre) {
  constexpr double finest = 1.5;
  const glm::dvec2 size(sheet.size());
  scale_ = max(glm::dvec2(viewport.projection.scale), 6.0 / size);
  group_ = ceil(finest / scale_);
  // A little past the area, so that the last samples' edges are not taken for the data's.
  const Box sampled = area_.grown(5);
  const glm::dvec2 low = clamp(position_at(sampled.min), glm::dvec2(0), size),
                   high = clamp(position_at(sampled.max), low, size);
  first_ = Sheet::Cell(low) / group_ * group_;
  samples_ =
      ceil(min((high - glm::dvec2(first_)) / glm::dvec2(group_), glm::dvec2(sampled.size()) + 2.0));
  samples_ = max(samples_, 0);
}

glm::vec2 SheetWindow::point_at(glm::dvec2 position) const {
  const Box limit = area_.grown(1000);
  return clamp(centre_ + (position - target_) * scale_, glm::dvec2(limit.min),
               glm::dvec2(limit.max));
}

Box SheetWindow::box_of(Size3 element) const {
  const glm::dvec2 cell(sheet_.cell_of(element));
  return {point_at(cell), point_at(cell + 1.0)};
}

std::optional<Size3> SheetWindow::element_at(glm::vec2 point) const {
  const glm::dvec2 position = position_at(point);
  if (any(lessThan(position, glm::dvec2(0))) || !all(lessThan(position, glm::dvec2(sheet_.size()))))
    return std::nullopt;
  return sheet_.element_at(position);
}

Sheet::Cell SheetWindow::cell_of(glm::ivec2 sample) const {
  // The group's last cell, so that a sliver of trouble along the far edges always shows.
  return min(first_ + Sheet::Cell(sample + 1) * group_, sheet_.size()) - Sheet::Cell(1);
}

glm::vec2 SheetWindow::corner_of(glm::ivec2 sample) const {
  return point_at(glm::dvec2(first_) + glm::dvec2(sample) * glm::dvec2(group_));
}

}  // namespace dim3viz
