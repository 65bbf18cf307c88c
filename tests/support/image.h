#pragma once

#include <string>
#include <vector>

#include "raster/painter.h"
#include "subject/subject.h"

namespace dim3viz::test {

/// At this size, a figure has one pixel to each of its units.
inline constexpr glm::ivec2 slide{1280, 720};

struct Image {
  glm::ivec2 size{0};
  std::vector<Pixel> pixels;

  Pixel at(glm::ivec2 p) const { return pixels.at(static_cast<std::size_t>(p.y) * size.x + p.x); }
  Colour colour(glm::ivec2 p) const { return unpack(at(p)); }
  bool operator==(const Image&) const = default;
};

/// Colours are as in the file: not premultiplied.
Image read_png(const std::string& path);

Image paint_on_cpu(const Frame& frame);

/// In decibels; infinite if they are the same.
double psnr(const Image& a, const Image& b);

/// A scene as flags would give it, with its volume loaded: {{"grid", "3,2"}, {"3d", "true"}}.
Subject subject_of(const std::vector<std::pair<std::string, std::string>>& flags);

template <class Primitive>
const Primitive& first(const Figure& figure) {
  for (const Figure::Item& item : figure.items) {
    if (const auto* found = std::get_if<Primitive>(&item.primitive)) return *found;
  }
  throw std::logic_error("the figure has no such primitive");
}

/// Only its lattices and volumes, so that no label covers them.
Figure without_marks(Figure figure);

/// The figure's texts, one to a line.
std::string words_of(const Figure& figure);

}  // namespace dim3viz::test
