#pragma once

#include "views/parts/page.h"

namespace dim3viz {

/// Lines of text, each wrapped to one width, whose height is known before they are placed.
class Paragraph {
 public:
  explicit Paragraph(float most) : most_(most) {}

  void append(std::string_view text, Font font, Colour colour);
  float width() const;
  float height() const;
  void add_to(Page& page, glm::vec2 corner) const;

 private:
  float most_;
  std::vector<Text> lines_;
};

/// `font`, made smaller down to `least` if that lets the text fit.
Font fitted(std::string_view text, Font font, float most, float least = smallest_text);

}  // namespace dim3viz
