#pragma once

// How long a run's launches would take on a GPU, when they are built for speed.

#include "subject/kernel_run.h"
#include "timing/estimate.h"

namespace dim3viz {

struct ModelledTimes {
  std::string gpu;  ///< Its name.
  /// A launch has none if it has an error, or did not end.
  std::vector<std::optional<Estimate>> passes, rivals;

  /// Of all the passes, if each has a time.
  std::optional<double> total() const;
};

/// Code that ran as written runs again in its optimised build, on the same memory. A long launch
/// then runs only a sample of its blocks, unless all were asked for. Throws Cancelled.
ModelledTimes model_times(const KernelRun& run, const GpuModel& gpu, Progress& progress);

/// What the time is of: "of optimised code, from a sample of its blocks".
std::string basis_of(const Estimate& estimate);

}  // namespace dim3viz
