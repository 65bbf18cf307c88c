#include "scene/animation.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/text.h"
#include "scene/sweep.h"

namespace dim3viz {
namespace {

Storyboard run_through(const Scene& scene, const std::string& text,
                       std::optional<unsigned> frames) {
  const auto sweep = parse_sweep(text);
  if (!sweep) {
    throw std::invalid_argument(
        fmt::format("\"{:.60}\" is not an animation. Use orbit, play, or an option and its range: "
                    "stride=1..32, block.x=32..1024*2.",
                    text));
  }
  Storyboard board{.seconds_each = sweep->smooth && !sweep->doubling ? 0.05 : 0.6};
  for (const double value : sweep->values(frames.value_or(sweep->smooth ? 80 : 64)))
    sweep->set(board.scenes.emplace_back(scene), value);
  return board;
}

/// A frame for each step, or for each barrier; evenly chosen ones if there are too many.
Storyboard step_through(const Scene& scene, const Track& track, bool barriers, unsigned most) {
  const auto last = static_cast<unsigned>(barriers ? track.marks.size() : track.last);
  Storyboard board;
  for (const double value : Sweep{.to = static_cast<double>(last)}.values(most)) {
    const auto at = static_cast<unsigned>(value);
    timeline_step(board.scenes.emplace_back(scene)) = barriers && at > 0 ? track.marks[at - 1] : at;
  }
  // Each step of a program has words to read.
  const double longest = needs_of(scene).recording ? 2 : 1;
  board.seconds_each =
      std::clamp(20 * longest / static_cast<double>(board.scenes.size()), 0.15, longest);
  // The steps of a simulation are a film.
  if (needs_of(scene).volume && last > 1)
    board.seconds_each = std::clamp(4.0 / last, 0.06, longest);
  return board;
}

Storyboard choose(const Scene& scene, const std::string& typed, std::optional<unsigned> frames,
                  const Track& track) {
  std::string what = folded(typed);
  if (what == "barriers" && track.marks.empty())
    throw std::invalid_argument("only a kernel's buffers have barriers to stop at. Use play.");
  const bool orbits = traits_of(scene).orbits;
  if (what.empty() && orbits && track.last == 1) what = "orbit";
  if (track.last > 0 && (what.empty() || what == "play" || what == "barriers"))
    return step_through(scene, track, what == "barriers", frames.value_or(120));
  if (what.empty() && !orbits && !traits_of(scene).animated)
    throw std::invalid_argument(
        "this view does not move by itself. Sweep an option, such as block.x=4..32.");
  if (what.empty()) what = orbits ? "orbit" : "play";
  if (what == "play") {
    if (!traits_of(scene).animated)
      throw std::invalid_argument(
          "only waves, volumes and timelines can be played. Use orbit, or sweep an option.");
    return run_through(scene, "time=0..1", frames.value_or(120));
  }
  if (what != "orbit") return run_through(scene, typed, frames);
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
  Storyboard board = choose(scene, animation.what, animation.frames, track);
  if (animation.seconds)
    board.seconds_each = *animation.seconds / static_cast<double>(board.scenes.size());
  return board;
}

}  // namespace dim3viz
