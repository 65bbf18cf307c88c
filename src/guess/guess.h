#pragma once

// Stands in for the host code of a kernel that is run alone.

#include <map>

#include "guess/plan.h"

namespace dim3viz {

/// What is known about a launch before anything is guessed. Defaults suit `data`, or else the
/// launch.
struct LaunchRequest : TraceOptions {
  std::vector<std::string> arguments;  ///< `NAME=VALUE`
  std::vector<std::string> from_file;  ///< Those of `arguments` that were read from the source.
  bool hurry = false;  ///< Unless `all_blocks`, also samples a launch that would take many seconds.
  const sim::Device* earlier = nullptr;  ///< As in `Plan`.
  std::map<std::string, Held> held;      ///< By the names of the kernel's inputs.

  Size3 data_size() const { return data ? data->size : max(launch.reach(), Size3(1)); }
};

struct Guess {
  Plan plan;
  /// A guessed size or fill is proved by trying it. This is what `carry_out` gave for the plan as
  /// it now is, so that nobody needs to run it again.
  std::optional<Trace> trial;
};

/// Chooses all that the request leaves open. Throws as `carry_out` does.
Guess guess_plan(std::shared_ptr<const sim::Module> module, const ptx::Kernel& kernel,
                 const LaunchRequest& request, Progress& progress);

}  // namespace dim3viz
