#include "views/tensor/table.h"

#include <fmt/format.h>

#include <numeric>

namespace dim3viz {

Colour cell_colour(std::uint64_t which, bool strong) {
  const Colour colour =
      which % 8 < category_count ? categories().stops.at(which % 8) : hex(0x999999);
  return strong ? colour : mix(colour, Colour(1), 0.62F);
}

std::vector<Box> side_by_side(const Box& area, const std::vector<float>& shares, float gap) {
  const float each = (area.size().x - gap * static_cast<float>(shares.size() - 1)) /
                     std::accumulate(shares.begin(), shares.end(), 0.0F);
  std::vector<Box> columns;
  float left = area.min.x;
  for (const float share : shares) {
    columns.push_back({{left, area.min.y}, {left + share * each, area.max.y}});
    left += share * each + gap;
  }
  return columns;
}

Table::Table(Page& page, const Box& room, glm::uvec2 size, glm::vec2 largest)
    : page_(&page),
      room_(room),
      size_(size),
      pitch_(max(min(room.size() / glm::vec2(size), largest), glm::vec2(1e-9F))) {
  const glm::vec2 whole = pitch_ * glm::vec2(size),
                  corner(room.centre().x - whole.x / 2, room.min.y);
  box_ = {corner, corner + whole};
}

Table Table::of_squares(Page& page, const Box& room, glm::uvec2 size) {
  const glm::vec2 most = room.size() / glm::vec2(size);
  // A very long table would be a line, so its cells are stretched.
  return {page, room, size, max(glm::vec2(std::min(most.x, most.y)), 36.0F / glm::vec2(size))};
}

Box Table::cell(glm::uvec2 first, glm::uvec2 count) const {
  return {box_.min + glm::vec2(first) * pitch_, box_.min + glm::vec2(first + count) * pitch_};
}

void Table::fill(const Box& cell, Colour colour, std::initializer_list<std::string> labels) const {
  const Box inner = cell.grown(-min(cell.size() / 12.0F, 1.0F));
  page_->add(Rect{.box = inner, .colour = colour});
  const Font font{all(greaterThan(cell.size(), glm::vec2(52, 26))) ? 17 : smallest_text,
                  Face::bold};
  for (const std::string& label : labels) {
    if (label.empty() || width(label, font) + 2 > inner.size().x ||
        font.cap_height() + 1 > inner.size().y)
      continue;
    page_->add(placed(label, cell.centre(), anchor::centre, font, ink_on(colour)));
    return;
  }
}

void Table::outline(const Box& cell) const { page_->add_highlight(cell, 2, cell.grown(3)); }

void Table::name(const std::string& text, float rise) const {
  const Font font{page_->narrow() ? 15.0F : 18.0F, Face::bold};
  page_->add(placed(shortened(text, font, room_.size().x + 20),
                    {box_.centre().x, box_.min.y - rise}, anchor::centre, font,
                    page_->style().ink));
}

void Table::label_column(unsigned column, const std::string& text) const {
  page_->add_if_clear(placed(text, {cell({column, 0}).centre().x, box_.min.y - 11}, anchor::centre,
                             {smallest_text}, page_->style().muted),
                      page_->remaining());
}

void Table::label_row(unsigned row, const std::string& text) const {
  page_->add_if_clear(placed(text, {box_.min.x - 6, cell({0, row}).centre().y}, anchor::right,
                             {smallest_text}, page_->style().muted),
                      page_->remaining());
}

void Table::link(const std::string& field,
                 const std::function<std::optional<unsigned>(glm::uvec2)>& value) const {
  page_->add_link({box_, [=, *this](glm::vec2 at) -> std::optional<Link::Target> {
                     const auto chosen =
                         value(min(glm::uvec2(max((at - box_.min) / pitch_, 0.0F)), size_ - 1U));
                     if (!chosen) return std::nullopt;
                     return Link::Target{fmt::format("Show {} {}", field, *chosen),
                                         {{field, std::to_string(*chosen)}}};
                   }});
}

}  // namespace dim3viz
