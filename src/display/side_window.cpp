#include "display/side_window.h"

#include <GLFW/glfw3.h>

#include <stdexcept>

namespace dim3viz {

SideWindow::SideWindow(const GlWindow& main, const char* title, glm::ivec2 size)
    : main_(main.get()) {
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_FOCUS_ON_SHOW, GLFW_FALSE);
  window_ = glfwCreateWindow(size.x, size.y, title, nullptr, nullptr);
  if (window_ == nullptr) throw std::runtime_error("The display cannot open a second window.");
  if (const auto corner = main.other_monitor())
    glfwSetWindowPos(window_, corner->x + 60, corner->y + 60);
  glfwShowWindow(window_);

  static constexpr auto self = [](GLFWwindow* window) {
    return static_cast<SideWindow*>(glfwGetWindowUserPointer(window));
  };
  glfwSetWindowUserPointer(window_, this);
  glfwSetWindowRefreshCallback(window_,
                               [](GLFWwindow* window) { self(window)->needs_painting_ = true; });
  glfwSetFramebufferSizeCallback(
      window_, [](GLFWwindow* window, int, int) { self(window)->needs_painting_ = true; });
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int code, int action, int mods) {
    // GLFW tells a window's callback only when it is replaced.
    GLFWwindow* target = self(window)->main_;
    const GLFWkeyfun callback = glfwSetKeyCallback(target, nullptr);
    glfwSetKeyCallback(target, callback);
    if (callback != nullptr) callback(target, key, code, action, mods);
  });
}

SideWindow::~SideWindow() { glfwDestroyWindow(window_); }

bool SideWindow::is_closed() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }

glm::ivec2 SideWindow::pixels() const {
  glm::ivec2 size{0};
  glfwGetFramebufferSize(window_, &size.x, &size.y);
  return size;
}

void SideWindow::show(std::span<const Pixel> picture, glm::ivec2 size) {
  needs_painting_ = false;
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(0);  // A window that is hidden must not hold up the main one.
  {
    const Texture texture(size);
    texture.write({.max = size}, picture);
    Presenter().draw(texture, {0, 0});
  }
  glfwSwapBuffers(window_);
  glfwMakeContextCurrent(main_);
}

}  // namespace dim3viz
