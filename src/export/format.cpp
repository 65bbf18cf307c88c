#include "export/format.h"

#include <fmt/format.h>
#include <array>
#include "base/text.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

constexpr std::array<std::string_view, 6> extensions{"png", "svg", "pdf", "gif", "json", "html"};

}  // namespace

std::string_view extension_of(Format format) {
  return extensions.at(static_cast<std::size_t>(format));
}

std::optional<Format> format_of(const std::filesystem::path& path) {
  for (std::size_t i = 0; i < extensions.size(); ++i) {
    if (folded(path.string()).ends_with(fmt::format(".{}", extensions.at(i))))
      return static_cast<Format>(i);
  }
  return folded(path.string()).ends_with(".htm") ? std::optional(Format::html) : std::nullopt;
}

glm::ivec2 parse_picture_size(std::string_view text) {
  const Dim3 size = parse_dim3(text);
  if (size.z != 1 || std::min(size.x, size.y) < smallest_picture ||
      std::max(size.x, size.y) > largest_picture) {
    throw std::invalid_argument(
        fmt::format("\"{}\" is not a picture size. Write WIDTHxHEIGHT, each from {} to {}.", text,
                    smallest_picture, largest_picture));
  }
  return {size.x, size.y};
}

}  // namespace dim3viz
