#pragma once

// Where in a figure a finding shows.

#include "subject/subject.h"

namespace dim3viz {

struct FindingPlace {
  std::optional<Thread> thread;
  std::optional<Size3> element;
  std::string buffer;

  bool empty() const { return !thread && !element; }
};

/// Empty for one that is about no thread and no element.
FindingPlace place_of(const Finding& finding, const Subject& subject);

/// The step of the kernel's timeline at which it happens. That is known only if the run has
/// followed the block of its thread.
std::optional<unsigned> step_of(const Finding& finding, const KernelRun& run);

}  // namespace dim3viz
