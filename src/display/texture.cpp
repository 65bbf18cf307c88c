#include "display/texture.h"

#include <glad/glad.h>

namespace dim3viz {

Texture::Texture(glm::ivec2 size) : size_(size) {
  glGenTextures(1, &name_);
  glBindTexture(GL_TEXTURE_2D, name_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
}

Texture::~Texture() { glDeleteTextures(1, &name_); }

void Texture::write(const Region& rows, std::span<const Pixel> pixels) const {
  glBindTexture(GL_TEXTURE_2D, name_);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows.min.y, rows.size().x, rows.size().y, GL_RGBA,
                  GL_UNSIGNED_BYTE, pixels.data());
}

std::vector<Pixel> Texture::read() const {
  std::vector<Pixel> pixels(static_cast<std::size_t>(size_.x) * size_.y);
  glBindTexture(GL_TEXTURE_2D, name_);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return pixels;
}

}  // namespace dim3viz
