#pragma once

#include <filesystem>
#include <vector>
#include "launch/dim3.h"

namespace dim3viz {

/// A PNG or JPEG picture that stands for 2D data.
struct Photo {
  static constexpr unsigned longest_side = 16384;
  static constexpr std::uint64_t most_pixels = 1U << 27U;

  struct Level {
    glm::ivec2 size{1};
    std::vector<std::uint32_t> pixels;  ///< Opaque; bytes R, G, B, A.

    std::uint32_t at(glm::ivec2 p) const {
      return pixels[static_cast<std::size_t>(p.y) * size.x + p.x];
    }
  };
  std::vector<Level> levels;  ///< The picture, then half its size, and so on.

  Size3 size() const { return {levels.front().size, 1}; }
};

Photo with_levels(Photo::Level whole);

/// Upright, as its EXIF data say. Errors name the file, the cause and the fix.
Photo read_photo(const std::filesystem::path& path);

}  // namespace dim3viz
