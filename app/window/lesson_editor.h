#pragma once

#include "app/window/session.h"
#include "app/window/thumbnails.h"

namespace dim3viz {

/// The steps as thumbnails at the right of the figure, and the step's words under it.
class LessonEditor {
 public:
  /// Returns what is left of `room` for the figure. A lesson is being edited.
  Box draw(Session& session, const Box& room);

 private:
  void draw_steps(Session& session, const Box& box);
  void draw_step(Session& session, std::size_t step);
  void draw_step_menu(Session& session, std::size_t step);

  Thumbnails thumbnails_;
  std::size_t followed_step_ = 0;  ///< The list scrolls when another becomes the current one.
  std::function<void()> change_;   ///< To the steps, which waits until all have been drawn.
};

}  // namespace dim3viz
