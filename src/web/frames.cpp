#include "web/frames.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "views/views.h"

namespace dim3viz::web {
namespace {

std::size_t nearest_place(const std::vector<double>& values, double value) {
  const auto found =
      std::ranges::min_element(values, {}, [&](double each) { return std::abs(each - value); });
  return static_cast<std::size_t>(found - values.begin());
}

/// Keeps the values in their order, which may be a falling one. Returns whether `value` is new.
bool include_value(std::vector<double>& values, double value) {
  if (std::abs(values[nearest_place(values, value)] - value) < 1e-9) return false;
  const bool falling = values.front() > values.back();
  values.insert(std::ranges::find_if(
                    values, [&](double each) { return falling ? each < value : each > value; }),
                value);
  return true;
}

/// Puts the author's own scene among the frames, which stand at `places`.
void start_at_own(Take& take, std::vector<double>& places, const Scene& own, double place) {
  const bool is_new = include_value(places, place);
  take.start = nearest_place(places, place);
  if (is_new)
    take.scenes.insert(take.scenes.begin() + static_cast<std::ptrdiff_t>(take.start), own);
  take.scenes[take.start] = own;
}

void label_steps(Take& take, const Scene& own, const Track& track) {
  std::vector<double> places;
  places.reserve(take.scenes.size());
  for (const Scene& scene : take.scenes) places.push_back(track.position(scene));
  start_at_own(take, places, own, track.position(own));
  if (constexpr std::size_t most_marks = 40; track.marks.size() <= most_marks) {
    for (const unsigned mark : track.marks) take.marks.push_back(nearest_place(places, mark));
  }
  for (const double place : places) {
    take.steps.push_back(static_cast<unsigned>(place));
    take.labels.push_back(
        fmt::format("Step {} of {}", grouped(take.steps.back()), grouped(track.last)));
  }
}

void label_times(Take& take, const Scene& own) {
  std::vector<double> places;
  places.reserve(take.scenes.size());
  for (const Scene& scene : take.scenes) places.push_back(scene.time);
  start_at_own(take, places, own, own.time);
  for (const double place : places) take.labels.push_back(fmt::format("{:.0f}%", 100 * place));
}

void label_values(Take& take, const Scene& own, const Sweep& sweep) {
  std::vector<double> places;
  places.reserve(take.scenes.size());
  for (const Scene& scene : take.scenes) {
    places.push_back(sweep.value_in(scene).value_or(0));
    take.labels.push_back(sweep.name() + " = " + value_label(places.back()));
  }
  take.start = nearest_place(places, sweep.value_in(own).value_or(places.front()));
}

}  // namespace

std::string value_label(double value) {
  return value == std::round(value) ? fmt::format("{:.0f}", value + 0.0)
                                    : fmt::format("{:.4g}", value);
}

std::vector<Slider> sliders_of(const Scene& scene, bool keeps_own) {
  std::vector<Slider> sliders;
  for (const std::string& text : scene.sliders) {
    Slider& slider = sliders.emplace_back(Slider{.sweep = parse_sweep(text).value()});
    const Sweep& sweep = slider.sweep;
    slider.values = sweep.values(static_cast<unsigned>(sweep.slider_positions()));
    Scene trial = scene;
    for_option("Slider " + text, [&] {
      for (const double value : slider.values) sweep.set(trial, value);
    });
    const auto own = sweep.value_in(scene);
    if (!own) continue;
    if (keeps_own || (*own - sweep.from) * (*own - sweep.to) <= 0)
      include_value(slider.values, *own);
    slider.start = nearest_place(slider.values, *own);
  }
  return sliders;
}

std::vector<Scene> slider_scenes(const Scene& scene, const std::vector<Slider>& sliders) {
  std::vector<Scene> scenes{scene};
  for (const Slider& slider : sliders) {
    // Setting an option can change more than its value, so the author's own is left as it is.
    const auto own = slider.sweep.value_in(scene);
    std::vector<Scene> more;
    for (const Scene& before : scenes) {
      for (const double value : slider.values) {
        Scene& added = more.emplace_back(before);
        if (value != own) slider.sweep.set(added, value);
      }
    }
    scenes = std::move(more);
  }
  return scenes;
}

Take take_of(const Subject& subject, Animation animation, unsigned most) {
  const Scene& own = subject.scene;
  const Track track = track_of(subject);
  const std::string what = folded(animation.what);
  const bool moves = !what.empty() || track.last > 0 || traits_of(own).animated;
  const bool asked = !what.empty() || animation.frames;
  if (!asked && (!moves || most < 3)) return {.scenes = {own}, .labels = {""}};

  const auto sweep = parse_sweep(animation.what);
  const bool in_steps = track.last > 0 && !sweep && what != "orbit";
  // A volume is a whole new picture in each frame.
  const unsigned usual = needs_of(own).volume ? 12 : (in_steps ? 120 : 48);
  if (!animation.frames) animation.frames = std::max(2U, std::min(usual, most - 1));
  if (what.empty() && moves) animation.what = "play";
  Storyboard board;
  for_option("Animation", [&] { board = plan_animation(own, animation, track); });

  Take take{.scenes = std::move(board.scenes), .seconds_each = board.seconds_each};
  if (!in_steps && !animation.seconds)
    take.seconds_each = std::max(take.seconds_each, 5.0 / static_cast<double>(take.scenes.size()));
  if (in_steps) {
    label_steps(take, own, track);
  } else if (folded(animation.what) == "play") {
    label_times(take, own);
  } else {
    label_values(take, own, sweep.value_or(Sweep{.field = &field_named("yaw")}));
  }
  return take;
}

}  // namespace dim3viz::web
