#pragma once

// What moves a figure through time.

#include "subject/subject.h"

namespace dim3viz {

struct Playback {
  bool spinning = false;
  bool playing = false;

  void toggle_playing(Scene& scene, const Subject& subject);

  /// Moves on by a frame's time. `orbits` tells whether the picture can spin.
  void advance(Scene& scene, const Subject& subject, bool orbits);

  /// Play and Pause, between the buttons that step or under a slider.
  void draw_controls(Scene& scene, const Subject& subject);

  double waited = 0;  ///< Seconds since a repeated call's last step.
};

/// Whether the view's timeline has whole steps, rather than only a time.
bool has_timeline(const Scene& scene);

/// Moves the timeline a step, or to the next barrier, either way.
void step_timeline(Scene& scene, const Subject& subject, bool forward, bool to_barrier);

}  // namespace dim3viz
