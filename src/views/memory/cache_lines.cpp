#include "views/memory/cache_lines.h"

#include <algorithm>
#include "views/memory/memory_view.h"

namespace dim3viz {

CacheLines::CacheLines(std::span<const Request> requests, const Box& area, float tallest_row,
                       std::size_t most_lines)
    : lines_(touched(requests, line_bytes)),
      sectors_(touched(requests, sector_bytes)),
      area_(area) {
  constexpr float lowest_row = 18.5F, narrowest_column = 200;
  const auto count = [](float room) { return static_cast<std::size_t>(std::max(1.0F, room)); };
  most_lines = std::max(most_lines, lines_.size());
  const std::size_t columns = std::min(ceil_div(most_lines, count(area.size().y / lowest_row)),
                                       count(area.size().x / narrowest_column));
  rows_ = ceil_div(most_lines, columns);
  pitch_ = {area.size().x / static_cast<float>(columns),
            std::clamp(area.size().y / static_cast<float>(rows_), 1.0F, tallest_row)};
  margin_ = pitch_.y >= lowest_row - 3 && pitch_.x > 380 ? 72 : 10;
}

Box CacheLines::row_box(std::size_t row) const {
  const glm::vec2 corner = area_.min + glm::vec2(glm::uvec2(row / rows_, row % rows_)) * pitch_;
  return {corner + glm::vec2(margin_, 0),
          corner + pitch_ - glm::vec2(0, std::clamp(0.16F * pitch_.y, 0.5F, 12.0F))};
}

Box CacheLines::bounds() const { return {row_box(0).min, {area_.max.x, row_box(rows_ - 1).max.y}}; }

Box CacheLines::box_of(std::uint64_t address, unsigned bytes) const {
  Box box = row_box(static_cast<std::size_t>(
      std::ranges::lower_bound(lines_, address / line_bytes) - lines_.begin()));
  const float byte = box.size().x / line_bytes, left = box.min.x;
  const auto start = static_cast<unsigned>(address % line_bytes);
  box.min.x = left + byte * static_cast<float>(start);
  box.max.x = left + byte * static_cast<float>(std::min(start + bytes, line_bytes));
  return box;
}

void CacheLines::add_sectors(Page& page, std::size_t row) const {
  for (unsigned start = 0; start < line_bytes; start += sector_bytes) {
    const std::uint64_t address = lines_[row] * line_bytes + start;
    const bool moved = std::ranges::binary_search(sectors_, address / sector_bytes);
    page.add(Rect{.box = box_of(address, sector_bytes),
                  .colour = moved ? wasted_colour : page.style().surface});
  }
}

void CacheLines::add_to(Page& page, const std::vector<Piece>& pieces,
                        const std::function<std::string(std::uint64_t)>& name) const {
  const Style& style = page.style();
  for (std::size_t row = 0; row < lines_.size(); ++row) add_sectors(page, row);
  for (const Piece& piece : pieces) {
    for (std::uint64_t at = piece.address, end = at + piece.bytes; at < end;
         at = (at / line_bytes + 1) * line_bytes) {
      const Box box = box_of(at, static_cast<unsigned>(end - at));
      page.add(Rect{.box = box.grown(glm::vec2(box.size().x > 5 ? -0.6F : 0, 0)),
                    .colour = piece.colour});
    }
  }
  for (std::size_t row = 0; row < lines_.size(); ++row) {
    const std::uint64_t first = lines_[row] * line_bytes;
    for (unsigned start = 0; start < line_bytes; start += sector_bytes) {
      const Box sector = box_of(first + start, sector_bytes);
      if (pitch_.y > 30 && std::ranges::binary_search(sectors_, (first + start) / sector_bytes)) {
        // Half a byte is left clear at each end, or neighbouring sectors would look like one.
        const float gap = sector.size().x / sector_bytes;
        page.add(Rect{.box = sector.grown(glm::vec2(0, gap / 2)),
                      .colour = style.background,
                      .stroke = gap},
                 sector);
        page.add(Rect{.box = sector.grown(glm::vec2(-gap / 2, 0)),
                      .colour = style.ink,
                      .radius = 2,
                      .stroke = 2});
      } else {
        page.add(Rect{.box = sector, .colour = style.muted, .stroke = 1});
      }
    }
    const Box box = row_box(row);
    if (margin_ > 10)
      page.add(placed(name(first), {box.min.x - 8, box.centre().y}, anchor::right,
                      {pitch_.y > 24 ? 15.0F : 14.0F}, style.muted));
  }

  // A label that is too wide for its piece stands beside it, if the next piece leaves room.
  const Font font{pitch_.y > 30 ? (pieces.back().label.size() > 2 ? 15.0F : 17.0F) : smallest_text,
                  Face::bold};
  for (std::size_t i = 0; i < pieces.size() && pitch_.y >= 15; ++i) {
    const Piece& piece = pieces[i];
    const Box box = box_of(piece.address, piece.bytes);
    const float needed = width(piece.label, font), widest = std::max(needed, width("30", font));
    const std::uint64_t free =
        i + 1 < pieces.size() ? pieces[i + 1].address - piece.address : line_bytes;
    const Box rest = box_of(piece.address, static_cast<unsigned>(std::min<std::uint64_t>(
                                               free, sector_bytes - piece.address % sector_bytes)));
    if (piece.label.empty()) continue;
    if (box.size().x >= widest) {
      page.add(placed(piece.label, box.centre(), anchor::centre, font, ink_on(piece.colour)));
    } else if (rest.max.x - box.max.x >= widest + 4) {
      page.add(placed(piece.label, {box.max.x + 3, box.centre().y}, anchor::left, font,
                      ink_on(wasted_colour)));
    }
  }
}

}  // namespace dim3viz
