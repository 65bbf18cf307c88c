#pragma once

#include "app/window/desk.h"
#include "app/window/findings_panel.h"
#include "app/window/view_panel.h"

namespace dim3viz {

/// The controls at the left of the figure. Dragging its edge changes its width.
class SidePanel {
 public:
  SidePanel();

  /// Takes its width from the left of `room`, and returns the rest.
  Box draw(Desk& desk, const Box& room);

 private:
  void draw_edge(const Box& box);
  void draw_settings(Desk& desk);

  float width_;  ///< In the size of the font.
  ViewPanel view_panel_;
  FindingsPanel findings_;
};

}  // namespace dim3viz
