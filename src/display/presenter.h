#pragma once

#include "display/texture.h"

namespace dim3viz {

/// Draws a texture into the window, pixel for pixel.
class Presenter {
 public:
  Presenter();
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  ~Presenter();

  /// `corner` is the picture's bottom left, from the window's bottom left.
  void draw(const Texture& texture, glm::ivec2 corner) const;

 private:
  unsigned program_ = 0;
  unsigned vertex_array_ = 0;
};

}  // namespace dim3viz
