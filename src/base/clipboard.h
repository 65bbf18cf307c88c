#pragma once

#include <filesystem>

namespace dim3viz {

/// Puts a PNG file's picture on the desktop's clipboard, where it outlasts the program. Throws
/// std::runtime_error.
void copy_png_to_clipboard(const std::filesystem::path& png);

}  // namespace dim3viz
