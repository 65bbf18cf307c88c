#pragma once

// Which scenes a page needs for a figure's sliders and its timeline.

#include "scene/animation.h"
#include "scene/sweep.h"
#include "subject/subject.h"

namespace dim3viz::web {

struct Slider {
  Sweep sweep;
  std::vector<double> values;
  std::size_t start = 0;
};

/// A slider also gets the scene's own value if that is in its range, or if `keeps_own`. Throws
/// std::invalid_argument if an option does not take one of its values.
std::vector<Slider> sliders_of(const Scene& scene, bool keeps_own);

/// The scene at each combination of the sliders' values. The last slider changes fastest.
std::vector<Scene> slider_scenes(const Scene& scene, const std::vector<Slider>& sliders);

/// The frames of the timeline, at one setting of the sliders. A still figure has one.
struct Take {
  std::vector<Scene> scenes;
  std::vector<std::string> labels;
  std::vector<unsigned> steps;     ///< On the figure's own track; empty if it moves otherwise.
  std::vector<std::size_t> marks;  ///< The frames that are nearest to barriers.
  std::size_t start = 0;           ///< The scene as its author left it.
  double seconds_each = 0;
};

/// With at most `most` frames, unless the animation asks for a number.
Take take_of(const Subject& subject, Animation animation, unsigned most);

/// As short as it can be written.
std::string value_label(double value);

}  // namespace dim3viz::web
