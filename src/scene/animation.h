#pragma once

#include <optional>
#include <string>
#include <vector>
#include "scene/scene.h"

namespace dim3viz {

struct Animation {
  static constexpr unsigned most_frames = 600;

  /// `orbit`, `play`, or a sweep such as `stride=1..32` or `block.x=32..1024*2`. Empty for the one
  /// that suits the view.
  std::string what;
  std::optional<unsigned> frames;
  std::optional<double> seconds;
};

struct Storyboard {
  std::vector<Scene> scenes;
  double seconds_each = 0.05;
  bool holds_end = true;  ///< It pauses before it starts again.
};

/// Throws std::invalid_argument.
Storyboard plan_animation(const Scene& scene, const Animation& animation);

}  // namespace dim3viz
