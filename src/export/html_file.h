#pragma once

// How a web page holds users' text, and the scene or the lesson that it was made from.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace dim3viz {

enum class Enclosed : std::uint8_t { scene, lesson };

std::string title_element(std::string_view text);

/// A `<script>` element of data, which nothing in the JSON can end.
std::string json_element(std::string_view id, std::string_view json);

/// It belongs at the start of the page's head.
std::string enclosed_element(Enclosed kind, std::string_view json);

/// Empty if the file is no web page, cannot be read, or carries neither.
std::optional<Enclosed> enclosed_in(const std::filesystem::path& path);

/// The JSON. Throws std::invalid_argument, and leaves naming the file to the caller.
std::string read_enclosed(const std::filesystem::path& path, Enclosed kind);

}  // namespace dim3viz
