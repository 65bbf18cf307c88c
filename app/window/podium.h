#pragma once

#include "app/window/desk.h"

namespace dim3viz {

/// What the speaker has while presenting. None of it takes room until it is called.
class Podium {
 public:
  /// Returns what is left of `room` for the figure.
  Box draw(Desk& desk, const Box& room);

  /// Whether its buttons are on show, and so must soon be taken away.
  bool is_awake() const { return awake_; }

 private:
  void draw_buttons(Desk& desk, const Box& room);

  double moved_at_ = -100;  ///< The mouse, in ImGui's seconds.
  bool awake_ = false;
  float strip_height_ = 0;
};

/// The step's notes, at the bottom of `room`, if they have been called. Returns the rest.
Box draw_speaker_notes(Desk& desk, const Box& room);

}  // namespace dim3viz
