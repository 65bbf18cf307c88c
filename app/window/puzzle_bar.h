#pragma once

#include "app/window/session.h"
#include "figure/geometry.h"

namespace dim3viz {

/// The items of a menu: each opens the student's answer to a puzzle.
void puzzle_items(Session& session);

/// While a puzzle is open: what it asks, whether it is solved, and the way to the next.
class PuzzleBar {
 public:
  /// Takes its height from the top of `room`, and returns the rest.
  Box draw(Session& session, const Box& room);

 private:
  std::string puzzle_;
  bool hinting_ = false, noted_ = false;
};

}  // namespace dim3viz
