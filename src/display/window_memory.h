#pragma once

// What the window keeps from one start to the next. Trouble with its file is never fatal.

#include <filesystem>
#include <functional>
#include <glm/vec2.hpp>
#include <vector>

namespace dim3viz {

struct WindowMemory {
  static constexpr std::size_t most_recent = 10;
  static constexpr glm::ivec2 least_size{640, 400};

  glm::ivec2 size{1280, 720};                 ///< Before the desktop's scale.
  float panel_width = 16;                     ///< In the size of the panel's font.
  std::vector<std::filesystem::path> recent;  ///< The latest first.

  void add_recent(const std::filesystem::path& file);
};

/// The defaults stand in for a file that is missing or damaged.
WindowMemory recall_window();

/// Changes what the file holds now, so that another window's changes stay. Returns the result.
WindowMemory remember_window(const std::function<void(WindowMemory&)>& change);

}  // namespace dim3viz
