#pragma once

// What a scene shows of a whole program.

#include "base/progress.h"
#include "recording/recording.h"
#include "scene/scene.h"

namespace dim3viz {

/// It never runs host code. For source files, the result has only their text, and `has_run` is
/// false. Whoever runs them at the user's request puts that recording in the stock in its place.
/// Throws Untrusted, std::invalid_argument, std::runtime_error and Cancelled.
std::shared_ptr<const Recording> load_program(const ProgramSource& source, Progress& progress);

/// For a PyTorch trace or a capture, which has only times, leaves the program view for the
/// timeline. Returns whether it did.
bool choose_view_of(const Recording& recording, Scene& scene);

/// The first example to show. It is empty if this build has none.
ProgramSource sample_program();

/// The place in `Recording::events` of each launch, in order. Launch 1 is the first.
std::vector<unsigned> launch_events(const Recording& recording);

/// The fields that open the launch at this place in `Recording::events`, in the kernel view or the
/// volume view. There are none unless that event is a launch that can be replayed.
FieldValues open_launch(const Recording& recording, unsigned event, bool as_volume = false);

}  // namespace dim3viz
