#pragma once

// A recorded launch, made ready to run again.

#include "recording/recording.h"
#include "subject/code.h"

namespace dim3viz {

struct Replay {
  RealLaunch real;
  std::shared_ptr<const Recording> recording;
  unsigned number = 0;  ///< As `ProgramSettings::launch`.
  unsigned place = 0;   ///< In `Recording::events`.

  const recorded::Event& event() const { return recording->events[place]; }
  const recorded::KernelLaunch& launched() const { return *event().launched; }
};

/// "launch 2, at saxpy.cu:31"
std::string launch_name(const Replay& replay);

/// What the host code passed for a parameter: "d_out + 10". Empty if the recording does not say.
std::string_view host_argument(const Replay& replay, const std::string& parameter);

/// The result has a `replay`. Throws std::invalid_argument if the recording has no such launch or
/// cannot replay it, sim::Unsupported, and Cancelled.
std::shared_ptr<const LoadedCode> load_replay(const ReplayQuestion& question, Progress& progress);

/// The number of the first launch that can be replayed, of this kernel unless the name is empty.
/// Throws std::invalid_argument.
unsigned first_replayable(const Recording& recording, const std::string& kernel);

/// Gives the scene the GPU that was modelled, if it has not stated one.
void take_recorded_gpu(Scene& scene, const Recording& recording);

/// The same for the kernel and the launch, which then stay when a slider moves.
void take_recorded_launch(Scene& scene, const LoadedCode& code);

/// Makes the request start from the recorded state.
void start_from(const Replay& replay, LaunchRequest& request);

/// Adds what only the whole program's run could find about the pass, unless that has been changed.
void add_recorded_findings(KernelPass& pass, const Replay& replay);

}  // namespace dim3viz
