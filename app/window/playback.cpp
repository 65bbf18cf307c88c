#include "app/window/playback.h"

#include <fmt/format.h>

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "views/parts/framing.h"
#include "views/views.h"

namespace dim3viz {
namespace {

constexpr double spin_degrees_per_second = 20, seconds_to_play = 8, seconds_for_event = 2,
                 longest_play = 60;

void step_button(Scene& scene, const Subject& subject, bool forward, bool to_mark) {
  const char* label = forward ? (to_mark ? "»" : "›") : (to_mark ? "«" : "‹");
  if (ImGui::Button(label, {em(2), 0})) step_timeline(scene, subject, forward, to_mark);
  const char* mark = needs_of(scene).recording ? "launch" : "barrier";
  tooltip(fmt::format("{} {} ({}{})", forward ? "Next" : "Previous", to_mark ? mark : "step",
                      to_mark ? "Shift+" : "", forward ? '.' : ','));
}

}  // namespace

void Playback::toggle_playing(Scene& scene, const Subject& subject) {
  playing = !playing;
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
  const bool of_program = needs_of(subject.scene).recording;
  const unsigned steps = of_program ? track_of(subject).last : 0;
  const double seconds = std::clamp(seconds_for_event * steps, seconds_to_play, longest_play);
  scene.time = std::min(1.0, scene.time + elapsed / seconds);
  playing = scene.time < 1 && traits_of(scene).animated && !timeline_step(scene);
  // A program's timeline rests elsewhere than at its end.
  if (of_program && scene.time >= 1 && !scene.program.step) scene.program.step = steps;
}

void Playback::draw_controls(Scene& scene, const Subject& subject) {
  const bool has_steps = scene.view->track != nullptr;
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
  // It rests at its end, from which a step forward starts it again.
  if (track.last > 0) timeline_step(scene) = next > track.last ? 0 : next;
}

}  // namespace dim3viz
