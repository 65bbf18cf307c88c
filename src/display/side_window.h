#pragma once

#include "display/gl_window.h"
#include "display/presenter.h"

namespace dim3viz {

/// A second window, which shows one picture. Keys that are pressed in it go to the main window.
class SideWindow {
 public:
  /// On another monitor than the main window's, if there is one. Throws std::runtime_error.
  SideWindow(const GlWindow& main, const char* title, glm::ivec2 size);
  SideWindow(const SideWindow&) = delete;
  SideWindow& operator=(const SideWindow&) = delete;
  ~SideWindow();

  bool is_closed() const;
  glm::ivec2 pixels() const;

  /// Whether it has been uncovered or resized since it was last painted.
  bool needs_painting() const { return needs_painting_; }

  void show(std::span<const Pixel> picture, glm::ivec2 size);

 private:
  GLFWwindow* main_;
  GLFWwindow* window_ = nullptr;
  bool needs_painting_ = true;
};

}  // namespace dim3viz
