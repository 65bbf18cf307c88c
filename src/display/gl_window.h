#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <string>

struct GLFWmonitor;
struct GLFWwindow;

namespace dim3viz {

/// GLFW and one window, whose OpenGL 3.3 context is current. There is one at a time.
class GlWindow {
 public:
  /// Throws std::runtime_error, with the cause and the fix, if there is no display or no OpenGL.
  GlWindow(glm::ivec2 size, bool visible);
  GlWindow(const GlWindow&) = delete;
  GlWindow& operator=(const GlWindow&) = delete;
  ~GlWindow();

  GLFWwindow* get() const { return window_; }

  /// Zero while minimised.
  glm::ivec2 pixels() const;

  /// When it is not on the full screen, and before the desktop's scale: as the constructor takes
  /// it.
  glm::ivec2 plain_size() const;

  /// Makes it no larger than its monitor.
  void fit_on_screen();

  /// The corner of a monitor that it is not on, if there is one.
  std::optional<glm::ivec2> other_monitor() const;

  bool full_screen() const;

  /// On the monitor that the window is on, which may be the projector.
  void set_full_screen(bool full);

 private:
  GLFWmonitor* monitor() const;

  GLFWwindow* window_ = nullptr;
  glm::ivec2 windowed_corner_{0};
  glm::ivec2 windowed_size_{0};
};

/// Of the current context: "NVIDIA H100/PCIe/SSE2, OpenGL 3.3.0".
std::string gl_renderer();

}  // namespace dim3viz
