// From a panel's elements to the page, and back.

#include "views/kernel/panel_layout.h"

namespace dim3viz {
namespace {

constexpr float smallest_cell = 2;

}  // namespace

Extent extent_in_view(Size3 size, const Camera& camera) {
  if (camera.focus != Focus::free || camera.zoom <= 1) return {Size3(0), size};
  const Size3 least = min(size, rank(size) == 1 ? Size3(32) : Size3(8, 8, 1));
  const Size3 count = max(least, Size3(glm::dvec3(size) / camera.zoom));
  Size3 first(clamp(camera.centre * glm::dvec3(size) - glm::dvec3(count) / 2.0, glm::dvec3(0),
                    glm::dvec3(size - count)));
  if (rank(size) != 1) return {first, count};
  const std::uint64_t before = first.x % warp_size;
  return {
      {first.x - before, 0, 0},
      {std::min(round_up<std::uint64_t>(count.x + before, warp_size), size.x - first.x + before), 1,
       1}};
}

Size3 PanelPlace::position_of(std::uint64_t index) const {
  return transposed ? Size3(index / size.y, index % size.y, 0) : unravel(index, size);
}

Box PanelPlace::sheet_box(std::uint64_t sheet) const {
  const glm::vec2 each = pitch * glm::vec2(columns, rows);
  const glm::vec2 min =
      corner + inset + glm::vec2(sheet % sheets_across, sheet / sheets_across) * (each + sheet_gap);
  return {min, min + each};
}

std::optional<std::uint64_t> PanelPlace::index_at(std::uint64_t sheet, std::uint64_t column,
                                                  std::uint64_t row) const {
  if (column >= columns || row >= rows) return std::nullopt;
  if (transposed) return (shown.first.x + column) * size.y + shown.first.y + row;
  if (rank(size) > 1) return row_major(shown.first + Size3(column, row, sheet * slice_step), size);
  const std::uint64_t offset = row * columns + column;
  return offset < shown.count.x ? std::optional(shown.first.x + offset) : std::nullopt;
}

std::optional<Box> PanelPlace::box_of(std::uint64_t index) const {
  Size3 at = position_of(index) - shown.first;
  if (!all(lessThan(at, shown.count)) || at.z % slice_step != 0) return std::nullopt;
  if (rank(size) == 1) at = {at.x % columns, at.x / columns, 0};
  const glm::vec2 min = sheet_box(at.z / slice_step).min + glm::vec2(at) * pitch;
  return Box{min, min + pitch};
}

bool PanelPlace::sampled() const {
  return std::min(pitch.x, pitch.y) < smallest_cell || slice_step > 1;
}

std::optional<glm::vec2> PanelPlace::centre_of(std::uint64_t index) const {
  const auto box = box_of(index);
  return box ? std::optional(box->centre()) : std::nullopt;
}

std::optional<Box> PanelPlace::box_of(const Extent& part) const {
  const Size3 low = max(part.first, shown.first),
              high = min(part.first + part.count, shown.first + shown.count);
  if (!all(lessThan(low, high))) return std::nullopt;
  const glm::vec2 origin = corner + inset;
  return Box{origin + glm::vec2(low - shown.first) * pitch,
             origin + glm::vec2(high - shown.first) * pitch};
}

glm::ivec2 PanelPlace::samples() const {
  const glm::dvec2 cells(columns, rows);
  return {clamp(cells * glm::dvec2(pitch / smallest_cell), glm::dvec2(1), cells)};
}

std::optional<std::uint64_t> PanelPlace::sample_at(std::uint64_t sheet, glm::ivec2 sample) const {
  const glm::dvec2 at =
      (glm::dvec2(sample) + 0.5) * glm::dvec2(columns, rows) / glm::dvec2(samples());
  return index_at(sheet, static_cast<std::uint64_t>(at.x), static_cast<std::uint64_t>(at.y));
}

}  // namespace dim3viz
