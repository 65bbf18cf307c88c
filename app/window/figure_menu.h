#pragma once

#include "app/window/desk.h"

namespace dim3viz {

/// The menu of a right click on the figure, with what can be done to the thread, element or words
/// under the mouse.
class FigureMenu {
 public:
  /// The figure is the item just drawn.
  void draw(Desk& desk, const Placement& placement);

 private:
  void look_at(const Desk& desk, glm::vec2 point);
  void thread_items(Desk& desk) const;
  void element_items(Desk& desk) const;

  void words_items(Desk& desk) const;

  glm::vec2 place_{0};  ///< In the window.
  std::optional<Thread> thread_;
  std::optional<Size3> element_;
  std::string buffer_;  ///< The kernel's array that the element is in.
  std::optional<WordsPlace> words_;
};

}  // namespace dim3viz
