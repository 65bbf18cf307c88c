#pragma once

#include <optional>
#include <string>
#include <vector>
#include "scene/scene.h"

namespace dim3viz {

struct Animation {
  static constexpr unsigned most_frames = 600;

  /// `orbit`, `play`, `barriers`, or a sweep such as `stride=1..32` or `block.x=32..1024*2`. Empty
  /// for the one that suits the view.
  std::string what;
  std::optional<unsigned> frames;
  std::optional<double> seconds;
};

/// A figure's timeline, from step 0 to `last`.
struct Track {
  unsigned last = 0;
  std::vector<unsigned> marks;  ///< Barriers, and the ends of launches.

  std::optional<unsigned> rest;  ///< Where it stands until it is moved, if that is not its end.

  /// Where the scene has it.
  unsigned position(const Scene& scene) const;
};

/// The step that the scene names on its view's timeline. If it is empty, `Scene::time` tells.
template <class SceneType>
auto& timeline_step(SceneType& scene) {
  return needs_of(scene).recording ? scene.program.step : scene.kernel.step;
}

struct Storyboard {
  std::vector<Scene> scenes;
  double seconds_each = 0.05;
  bool holds_end = true;  ///< It pauses before it starts again.
};

/// `track` is the figure's own timeline, if it has one. Throws std::invalid_argument.
Storyboard plan_animation(const Scene& scene, const Animation& animation, const Track& track = {});

}  // namespace dim3viz
