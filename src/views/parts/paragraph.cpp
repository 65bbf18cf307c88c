#include "views/parts/paragraph.h"

#include <algorithm>

namespace dim3viz {

void Paragraph::append(std::string_view text, Font font, Colour colour) {
  for (std::string& line : wrapped(text, font, most_))
    lines_.push_back({.text = std::move(line), .font = font, .colour = colour});
}

float Paragraph::width() const {
  float widest = 0;
  for (const Text& line : lines_) widest = std::max(widest, line.box().size().x);
  return widest;
}

float Paragraph::height() const {
  float height = 0;
  for (const Text& line : lines_) height += line.font.line_height();
  return height;
}

void Paragraph::add_to(Page& page, glm::vec2 corner) const {
  for (const Text& line : lines_) {
    page.add(placed(line.text, corner + glm::vec2(0, line.font.line_height() / 2), anchor::left,
                    line.font, line.colour));
    corner.y += line.font.line_height();
  }
}

Font fitted(std::string_view text, Font font, float most, float least) {
  font.size = std::clamp(std::floor(font.size * most / std::max(1.0F, width(text, font))), least,
                         font.size);
  return font;
}

}  // namespace dim3viz
