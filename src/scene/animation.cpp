#include "scene/animation.h"

#include <fmt/format.h>
#include <algorithm>
#include "base/pattern.h"
#include "base/text.h"
#include "scene/field_parts.h"

namespace dim3viz {
namespace {

std::vector<double> evenly(double from, double to, unsigned count) {
  std::vector<double> values(count, to);
  for (unsigned i = 0; i + 1 < count; ++i) values[i] = from + (to - from) * i / (count - 1);
  return values;
}

std::vector<double> whole_steps(double from, double to, bool doubling, unsigned most) {
  if (!doubling) {
    auto values =
        evenly(from, to, static_cast<unsigned>(std::min<double>(most, std::abs(to - from) + 1)));
    for (double& value : values) value = std::round(value);
    return values;
  }
  if (from < 1 || to < from)
    throw std::invalid_argument(
        "a sweep that doubles must start at 1 or more and go up. For example, write 32..1024*2.");
  std::vector<double> values{from};
  while (2 * values.back() <= to) values.push_back(2 * values.back());
  return values;
}

void set_component(Scene& scene, const Field& field, int axis, std::uint64_t value) {
  Size3 size =
      field.name == "data" ? scene.data.value_or(sample_data) : Size3(scene.tiling.per_thread);
  if (field.name == "grid" || field.name == "block")
    size = field.name == "grid" ? scene.launch.grid : scene.launch.block;
  size[axis] = value;
  assign(scene, field, join(size, 3, ","));
}

Storyboard sweep(const Scene& scene, const std::string& text, std::optional<unsigned> frames) {
  static const Pattern form(
      R"((?:--)?([a-z-]+)(?:\.([xyz]))?\s*=\s*(-?\d*\.?\d+)\s*\.\.\s*(-?\d*\.?\d+)\s*(\*\s*2)?)");
  const auto match = text.size() > 100 ? std::nullopt : form.match(text);
  if (!match || std::ranges::count(fields(), (*match)[1], &Field::name) == 0) {
    throw std::invalid_argument(
        fmt::format("\"{:.60}\" is not an animation. Use orbit, play, or an option and its range: "
                    "stride=1..32, block.x=32..1024*2.",
                    text));
  }
  const Field& field = field_named((*match)[1]);
  const auto* typed = std::get_if<Typed>(&field.kind);
  const bool has_axes = typed != nullptr && typed->notation == "D";
  if (!(*match)[2].empty() && !has_axes)
    throw std::invalid_argument(
        fmt::format("{} has no axes. Leave out the .{}.", field.name, (*match)[2]));
  const bool smooth = std::holds_alternative<Range>(field.kind) || field.name == "zoom" ||
                      field.name == "threshold";
  const double least = smooth ? -1e18 : 0, from = parse_real((*match)[3], least, 1e18),
               to = parse_real((*match)[4], least, 1e18);

  Storyboard board{.seconds_each = smooth ? 0.05 : 0.6};
  for (const double value :
       smooth ? evenly(from, to, frames.value_or(80))
              : whole_steps(from, to, !(*match)[5].empty(), frames.value_or(64))) {
    Scene& frame = board.scenes.emplace_back(scene);
    if (has_axes) {
      set_component(frame, field, !(*match)[2].empty() ? (*match)[2][0] - 'x' : 0,
                    static_cast<std::uint64_t>(value));
    } else {
      assign(frame, field, smooth ? fmt::to_string(value) : fmt::format("{:.0f}", value));
    }
  }
  return board;
}

/// A frame for each step, or for each barrier; evenly chosen ones if there are too many.
Storyboard step_through(const Scene& scene, const Track& track, bool barriers, unsigned most) {
  const auto last = static_cast<unsigned>(barriers ? track.marks.size() : track.last);
  Storyboard board;
  for (const double value : whole_steps(0, last, false, most)) {
    const auto at = static_cast<unsigned>(value);
    timeline_step(board.scenes.emplace_back(scene)) = barriers && at > 0 ? track.marks[at - 1] : at;
  }
  // Each step of a program has words to read.
  const double longest = needs_of(scene).recording ? 2 : 1;
  board.seconds_each =
      std::clamp(20 * longest / static_cast<double>(board.scenes.size()), 0.15, longest);
  return board;
}

Storyboard choose(const Scene& scene, std::string what, std::optional<unsigned> frames,
                  const Track& track) {
  if (what == "barriers" && track.marks.empty())
    throw std::invalid_argument("only a kernel's buffers have barriers to stop at. Use play.");
  if (track.last > 0 && (what.empty() || what == "play" || what == "barriers"))
    return step_through(scene, track, what == "barriers", frames.value_or(120));
  const bool orbits = traits_of(scene).orbits;
  if (what.empty() && !orbits && !traits_of(scene).animated)
    throw std::invalid_argument(
        "this view does not move by itself. Sweep an option, such as block.x=4..32.");
  if (what.empty()) what = orbits ? "orbit" : "play";
  if (what == "play") {
    if (!traits_of(scene).animated)
      throw std::invalid_argument(
          "only waves, volumes and timelines can be played. Use orbit, or sweep an option.");
    return sweep(scene, "time=0..1", frames.value_or(120));
  }
  if (what != "orbit") return sweep(scene, what, frames);
  if (!orbits) throw std::invalid_argument("only a volume or a layout in 3D can orbit. Add --3d.");
  Storyboard board{.holds_end = false};
  const unsigned count = frames.value_or(120);
  for (unsigned i = 0; i < count; ++i)
    board.scenes.emplace_back(scene).camera.yaw =
        std::remainder(scene.camera.yaw + 360.0 * i / count, 360);
  return board;
}

}  // namespace

unsigned Track::position(const Scene& scene) const {
  const auto timed = static_cast<unsigned>(std::lround(scene.time * last));
  return std::min(last,
                  timeline_step(scene).value_or(scene.time < 1 ? timed : rest.value_or(last)));
}

Storyboard plan_animation(const Scene& scene, const Animation& animation, const Track& track) {
  if (animation.frames && (*animation.frames < 2 || *animation.frames > Animation::most_frames))
    throw std::invalid_argument(
        fmt::format("an animation has 2 to {} frames. Change --frames.", Animation::most_frames));
  Storyboard board = choose(scene, folded(animation.what), animation.frames, track);
  if (animation.seconds)
    board.seconds_each = *animation.seconds / static_cast<double>(board.scenes.size());
  return board;
}

}  // namespace dim3viz
