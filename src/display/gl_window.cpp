#include "display/gl_window.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/glad.h>

#include <glm/glm.hpp>
#include <span>
#include <stdexcept>

#include "base/system.h"

namespace dim3viz {
namespace {

std::string last_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "GLFW gives no reason";
}

std::span<GLFWmonitor*> all_monitors() {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  return {monitors, static_cast<std::size_t>(count)};
}

struct WorkArea {
  explicit WorkArea(GLFWmonitor* monitor) {
    glfwGetMonitorWorkarea(monitor, &corner.x, &corner.y, &size.x, &size.y);
  }

  bool contains(glm::ivec2 point) const {
    return all(greaterThanEqual(point, corner)) && all(lessThan(point, corner + size));
  }

  glm::ivec2 corner{0}, size{0};
};

}  // namespace

GlWindow::GlWindow(glm::ivec2 size, bool visible) {
  // Left to probe for Wayland, GLFW makes its library print an error where there is none.
  if (!on_wayland()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if (glfwInit() == GLFW_FALSE) {
    throw std::runtime_error(
        fmt::format("There is no display ({}). Run this on a desktop or over ssh -X, or write a "
                    "picture with: dim3viz export -o out.png",
                    last_error()));
  }
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // A talk stays up while the laptop is used.
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "dim3viz");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "dim3viz");
  window_ = glfwCreateWindow(size.x, size.y, "dim3viz", nullptr, nullptr);
  if (window_ != nullptr) glfwMakeContextCurrent(window_);
  if (window_ == nullptr ||
      gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0) {
    const std::string why = last_error();
    glfwTerminate();
    throw std::runtime_error(
        fmt::format("The display has no OpenGL 3.3 ({}). Install your GPU's driver or Mesa, or "
                    "write a picture with: dim3viz export -o out.png",
                    why));
  }
  glfwSwapInterval(1);
}

GlWindow::~GlWindow() { glfwTerminate(); }

glm::ivec2 GlWindow::pixels() const {
  glm::ivec2 size{0};
  if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE)
    glfwGetFramebufferSize(window_, &size.x, &size.y);
  return size;
}

/// The primary one if none holds the window's middle, as on Wayland, which keeps positions to
/// itself.
GLFWmonitor* GlWindow::monitor() const {
  if (full_screen()) return glfwGetWindowMonitor(window_);
  glm::ivec2 corner{0}, size{0};
  glfwGetWindowPos(window_, &corner.x, &corner.y);
  glfwGetWindowSize(window_, &size.x, &size.y);
  for (GLFWmonitor* each : all_monitors()) {
    if (WorkArea(each).contains(corner + size / 2)) return each;
  }
  return glfwGetPrimaryMonitor();
}

glm::ivec2 GlWindow::plain_size() const {
  glm::ivec2 size = windowed_size_;
  if (!full_screen()) glfwGetWindowSize(window_, &size.x, &size.y);
  // Only on X11 does GLFW multiply a new window's size by the desktop's scale.
  glm::vec2 scale{1};
  if (glfwGetPlatform() == GLFW_PLATFORM_X11)
    glfwGetWindowContentScale(window_, &scale.x, &scale.y);
  return round(glm::vec2(size) / scale);
}

void GlWindow::fit_on_screen() {
  GLFWmonitor* screen = monitor();
  if (screen == nullptr) return;
  glm::ivec2 size{0};
  glfwGetWindowSize(window_, &size.x, &size.y);
  if (const glm::ivec2 fitted = min(size, WorkArea(screen).size); fitted != size)
    glfwSetWindowSize(window_, fitted.x, fitted.y);
}

std::optional<glm::ivec2> GlWindow::other_monitor() const {
  if (monitor() == nullptr) return std::nullopt;
  const WorkArea own(monitor());
  for (GLFWmonitor* each : all_monitors()) {
    // A mirrored monitor shows the same part of the desktop.
    if (const WorkArea area(each);
        !own.contains(area.corner + area.size / 2) && !area.contains(own.corner))
      return area.corner;
  }
  return std::nullopt;
}

bool GlWindow::full_screen() const { return glfwGetWindowMonitor(window_) != nullptr; }

void GlWindow::set_full_screen(bool full) {
  if (full == full_screen()) return;
  if (!full) {
    glfwSetWindowMonitor(window_, nullptr, windowed_corner_.x, windowed_corner_.y, windowed_size_.x,
                         windowed_size_.y, GLFW_DONT_CARE);
    return;
  }
  glfwGetWindowPos(window_, &windowed_corner_.x, &windowed_corner_.y);
  glfwGetWindowSize(window_, &windowed_size_.x, &windowed_size_.y);
  if (GLFWmonitor* screen = monitor()) {
    const GLFWvidmode* mode = glfwGetVideoMode(screen);
    if (mode != nullptr)
      glfwSetWindowMonitor(window_, screen, 0, 0, mode->width, mode->height, mode->refreshRate);
  }
}

std::string gl_renderer() {
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

}  // namespace dim3viz
