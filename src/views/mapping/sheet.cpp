#include "views/mapping/sheet.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace dim3viz {
namespace {

/// The shape of the room that the figure has for the sheet.
constexpr double aspect = 2.2;

/// `tile` is what a block takes, and `pass` what a grid-stride loop does in one turn, or 0.
std::uint64_t row_length(std::uint64_t elements, std::uint64_t tile, std::uint64_t pass) {
  if (elements <= warp_size && pass == 0) return elements;
  const auto ideal =
      static_cast<std::uint64_t>(std::sqrt(2 * aspect * static_cast<double>(elements)));
  const std::uint64_t length = std::bit_floor(std::max<std::uint64_t>(ideal, warp_size));
  if (pass <= 2 * length && 4 * pass >= length) return std::min(elements, pass);
  // Whole blocks to a row, where they fit.
  return std::min(elements, tile > 0 && tile <= length + length / 2
                                ? std::max(tile, length / tile * tile)
                                : length);
}

}  // namespace

Sheet::Sheet(const Assignment& assignment, Size3 data, std::uint64_t row) : extent_(data) {
  for (int a = 0; a < 3 && assignment.mapping != Mapping::typed; ++a) {
    const std::uint64_t most = data[a] + std::min<std::uint64_t>(2 * (data[a] >> 1U), 1ULL << 20U) +
                               2 * assignment.tile()[a];
    extent_[a] = std::clamp(assignment.reach()[a], data[a], most);
    cropped_ = cropped_ || assignment.reach()[a] > most;
  }
  panel_ = extent_;
  if (rank(extent_) == 1) {
    panel_.x = row_length(extent_.x, assignment.tile().x,
                          assignment.mapping == Mapping::grid_stride ? assignment.reach().x : 0);
    if (row > 0) panel_.x = std::min(row, extent_.x);
    panel_.y = ceil_div(extent_.x, panel_.x);
    wraps_ = panel_.y > 1;
  } else if (extent_.z > 1) {
    const glm::dvec2 slice(panel_);
    const auto slices = static_cast<double>(extent_.z);
    const double columns =
        std::round(std::sqrt(aspect * slices * (1.25 * slice.y + 1) / (1.1 * slice.x + 1)));
    panels_.y = ceil_div(extent_.z, static_cast<std::uint64_t>(std::clamp(columns, 1.0, slices)));
    panels_.x = ceil_div(extent_.z, panels_.y);
    const glm::dvec2 whole = slice * glm::dvec2(panels_);
    gap_ = ceil(min(glm::dvec2(0.05, 0.085) * std::max(whole.y, whole.x / aspect), slice * 0.4));
  }
}

Sheet::Cell Sheet::cell_of(Size3 element) const {
  if (wraps_) return {element.x % panel_.x, element.x / panel_.x};
  return origin() + Cell(element.z % panels_.x, element.z / panels_.x) * pitch() + Cell(element);
}

std::optional<Size3> Sheet::element_at(Cell cell) const {
  if (!all(lessThan(cell, size()))) return std::nullopt;
  Size3 element(cell, 0);
  if (wraps_) {
    element = {cell.y * panel_.x + cell.x, 0, 0};
  } else if (extent_.z > 1) {
    const Cell number = cell / pitch();
    // Above a panel, the subtraction wraps to a row that is too large.
    element = {cell - number * pitch() - origin(), number.y * panels_.x + number.x};
  }
  return all(lessThan(element, extent_)) ? std::optional(element) : std::nullopt;
}

}  // namespace dim3viz
