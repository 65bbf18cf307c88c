#include "app/window/playback.h"

#include <fmt/format.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "scene/feeding.h"
#include "subject/kernel_result.h"
#include "views/parts/framing.h"
#include "views/views.h"

namespace dim3viz {
namespace {

constexpr double spin_degrees_per_second = 20, seconds_to_play = 8, seconds_for_event = 2,
                 longest_play = 60;

void step_button(Scene& scene, const Subject& subject, bool forward, bool to_mark) {
  const char* label = forward ? (to_mark ? "»" : "›") : (to_mark ? "«" : "‹");
  if (ImGui::Button(label, {em(2), 0})) step_timeline(scene, subject, forward, to_mark);
  if (to_mark && plays_steps(scene))
    return tooltip(forward ? "Last step (Shift+.)" : "Back to the start (Shift+,)");
  const char* mark = needs_of(scene).recording ? "launch" : "barrier";
  tooltip(fmt::format("{} {} ({}{})", forward ? "Next" : "Previous", to_mark ? mark : "step",
                      to_mark ? "Shift+" : "", forward ? '.' : ','));
}

/// A launch that could be repeated, but is not, gets some steps to play.
void start_steps(Scene& scene, const Subject& subject) {
  constexpr unsigned first_repeat = 100;
  KernelCall& call = scene.kernel.call;
  const unsigned position = Track{call.steps()}.position(scene);
  if (call.steps() == 1 && subject.iterated && subject.iterated->iteration().obstacle().empty())
    call.repeat = first_repeat;
  scene.kernel.step = position < call.steps() ? position : 0;
  scene.time = 1;
}

/// Each step is shown before the next is asked for, however long it takes. Returns false at the
/// end.
bool advance_steps(Scene& scene, const Subject& subject, double& waited) {
  constexpr double seconds_for_all = 4, most_shown = 2000;
  const Track track{scene.kernel.call.steps()};
  const unsigned position = track.position(scene);
  if (position >= track.last ||
      (subject.result && subject.result->stopped && subject.scene == scene))
    return false;
  if (position != track.position(subject.scene) ||
      waited < std::min(seconds_for_all / track.last, 1.0))
    return true;
  waited = 0;
  scene.kernel.step =
      std::min(position + static_cast<unsigned>(std::ceil(track.last / most_shown)), track.last);
  return true;
}

}  // namespace

bool has_timeline(const Scene& scene) {
  return scene.view->track != nullptr && (!needs_of(scene).volume || plays_steps(scene));
}

void Playback::toggle_playing(Scene& scene, const Subject& subject) {
  playing = !playing;
  if (plays_steps(scene)) return playing ? start_steps(scene, subject) : void();
  // From where it has been moved to, or else from its start.
  if (const Track track = track_of(subject); playing && track.last > 0 && timeline_step(scene))
    scene.time = static_cast<double>(track.position(scene)) / track.last;
  if (playing) timeline_step(scene).reset();
  if (playing && scene.time >= 1) scene.time = 0;
}

void Playback::advance(Scene& scene, const Subject& subject, bool orbits) {
  const double elapsed = std::min(ImGui::GetIO().DeltaTime, 0.1F);
  if (spinning && orbits) orbit(scene.camera, {spin_degrees_per_second * elapsed, 0});
  if (!playing) return;
  if (plays_steps(scene)) {
    // On a GPU, the `LivePlayer` moves the timeline.
    playing = subject.checked || advance_steps(scene, subject, waited += elapsed);
    return;
  }
  const bool of_program = needs_of(subject.scene).recording;
  const unsigned steps = of_program ? track_of(subject).last : 0;
  const double seconds = std::clamp(seconds_for_event * steps, seconds_to_play, longest_play);
  scene.time = std::min(1.0, scene.time + elapsed / seconds);
  playing = scene.time < 1 && traits_of(scene).animated && !timeline_step(scene);
  // A program's timeline rests elsewhere than at its end.
  if (of_program && scene.time >= 1 && !scene.program.step) scene.program.step = steps;
}

void Playback::draw_controls(Scene& scene, const Subject& subject) {
  const bool has_steps = has_timeline(scene);
  if (!has_steps && real_slider("Time", scene.time, 0, 1)) playing = false;
  for (const bool to_mark : {true, false}) {
    if (!has_steps) break;
    step_button(scene, subject, false, to_mark);
    ImGui::SameLine();
  }
  const float after = has_steps ? 2 * (em(2) + ImGui::GetStyle().ItemSpacing.x) : FLT_MIN;
  if (ImGui::Button(playing ? "Pause###play" : "Play###play", {-after, 0}))
    toggle_playing(scene, subject);
  tooltip("Play or pause (A)");
  for (const bool to_mark : {false, true}) {
    if (!has_steps) break;
    ImGui::SameLine();
    step_button(scene, subject, true, to_mark);
  }
}

void step_timeline(Scene& scene, const Subject& subject, bool forward, bool to_barrier) {
  const Track track = track_of(subject);
  const unsigned now = track.position(scene);
  unsigned next = forward ? now + 1 : now - std::min(now, 1U);
  if (to_barrier && !track.marks.empty()) {
    const auto after = std::ranges::upper_bound(track.marks, now),
               at = std::ranges::lower_bound(track.marks, now);
    if (forward && now < track.last) next = after != track.marks.end() ? *after : track.last;
    if (!forward) next = at == track.marks.begin() ? 0 : *std::prev(at);
  }
  if (to_barrier && plays_steps(scene)) next = forward ? track.last : 0;
  // It rests at its end, from which a step forward starts it again.
  if (track.last > 0) timeline_step(scene) = next > track.last ? 0 : next;
}

}  // namespace dim3viz
