#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include "launch/dim3.h"

namespace dim3viz {

enum class Format : std::uint8_t { png, svg, pdf, gif, json, html };

/// Without the dot.
std::string_view extension_of(Format format);

/// By the file's extension, in any case.
std::optional<Format> format_of(const std::filesystem::path& path);

inline constexpr int smallest_picture = 16;
inline constexpr int largest_picture = 16384;

/// `1920x1080`. Throws std::invalid_argument.
glm::ivec2 parse_picture_size(std::string_view text);

}  // namespace dim3viz
