#pragma once

// An option and a range of its values, which an animation runs through and a slider offers.

#include "scene/fields.h"

namespace dim3viz {

struct Sweep {
  const Field* field = nullptr;
  std::string part;  ///< An axis, or the name of an argument or a macro; may be empty.
  double from = 0, to = 0;
  bool doubling = false;
  bool smooth = false;  ///< It takes any number between its ends, and not only whole ones.

  /// As it is written before the range, such as `block.x`.
  std::string name() const;

  /// How many whole values there are.
  double count() const;

  /// How many values a slider offers.
  double slider_positions() const;

  /// Evenly chosen ones if there are more than `most`. A sweep that doubles always gives all.
  std::vector<double> values(unsigned most) const;

  /// Throws std::invalid_argument if the option does not take the value.
  void set(Scene& scene, double value) const;

  /// The scene's own value, if that is a number.
  std::optional<double> value_in(const Scene& scene) const;
};

/// `stride=1..8`, `block.x=32..1024*2` or `arg.n=1..20`. Empty if the text has no such form. Throws
/// std::invalid_argument if it has, but makes no sense.
std::optional<Sweep> parse_sweep(std::string_view text);

inline constexpr unsigned most_slider_frames = 600;

/// One to a line, or `none`. Throws std::invalid_argument.
std::vector<std::string> parse_sliders(std::string_view text);

}  // namespace dim3viz
