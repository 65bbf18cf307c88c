#pragma once

#include "views/parts/page.h"

namespace dim3viz {

/// A row of keys under the picture, filled from left to right. What does not fit is left out, so
/// add the most important first.
class Legend {
 public:
  /// Takes its strip now; the keys can wait until the picture's scale is known.
  explicit Legend(Page& page, float height = 42);

  void add_title(const std::string& title);
  void add_colouring(const Colouring& colouring, const Launch& launch);
  void add_ramp(const std::string& title, const Ramp& ramp, const std::string& low,
                const std::string& high);
  void add_swatch(Colour colour, const std::string& label, bool hollow = false);
  void add_stripes(Colour colour, const std::string& label);
  void add_note(const std::string& note);
  /// Shortened, rather than left out, if it does not fit.
  void add_warning(const std::string& warning);

 private:
  bool fits(float length) const { return pen_.x + length <= end_; }
  void write(const std::string& text, Face face, Colour colour, float gap);
  Box next_swatch();

  Page* page_;
  glm::vec2 pen_{0};
  float end_ = 0;
};

}  // namespace dim3viz
