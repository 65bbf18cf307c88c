#pragma once

// Headless Chromium with no network, driven by real input events through its DevTools protocol.

#include <glm/vec2.hpp>
#include <nlohmann/json.hpp>
#include <reproc++/reproc.hpp>

#include "tests/support/files.h"

namespace dim3viz::test {

class Browser {
 public:
  Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// Waits until the page shows something.
  void open(const std::string& file, glm::ivec2 size = {1280, 720});

  nlohmann::json evaluate(const std::string& expression);

  /// Whether it becomes true within some seconds.
  bool comes_true(const std::string& expression);

  /// What can be read in the first element that matches; "" if that is hidden.
  std::string text(const std::string& selector);

  /// A point of that element, given as parts of its width and height.
  glm::dvec2 point_of(const std::string& selector, glm::dvec2 part = glm::dvec2(0.5));

  /// The middle of the figure's first label that has this text.
  glm::dvec2 label(const std::string& words);

  void press(const std::string& key);
  void type(const std::string& ascii);
  void hover(glm::dvec2 point);
  void drag(glm::dvec2 from, glm::dvec2 to);
  void click(const std::string& selector) { drag(point_of(selector), point_of(selector)); }

  /// Uncaught exceptions, refused loads, and requests for anything but the page and its data.
  const std::vector<std::string>& complaints() const { return complaints_; }

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters);
  nlohmann::json next_message();
  void mouse(const char* type, glm::dvec2 point, bool held);

  Scratch profile_;
  reproc::process process_;
  std::string unread_, session_;
  int calls_ = 0;
  std::vector<std::string> complaints_;
};

}  // namespace dim3viz::test
