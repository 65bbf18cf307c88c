#pragma once

#include <functional>
#include <vector>

namespace dim3viz {

/// A row of the list of keys, and what carries it out.
struct Binding {
  const char* input;
  const char* meaning;
  bool given = false;  ///< In this frame.
  std::function<void()> act;
};

/// The list of keys, in the middle of the window.
void draw_key_help(const std::vector<Binding>& keys);

}  // namespace dim3viz
