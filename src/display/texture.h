#pragma once

#include <span>
#include <vector>

#include "raster/pixel.h"

namespace dim3viz {

/// A `GL_RGBA8` texture of the current context, top row first.
class Texture {
 public:
  explicit Texture(glm::ivec2 size);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  unsigned name() const { return name_; }
  glm::ivec2 size() const { return size_; }

  void write(const Region& rows, std::span<const Pixel> pixels) const;
  std::vector<Pixel> read() const;

 private:
  unsigned name_ = 0;
  glm::ivec2 size_;
};

}  // namespace dim3viz
