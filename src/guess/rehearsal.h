#pragma once

#include <map>

#include "guess/plan.h"
#include "guess/shapes.h"

namespace dim3viz {

/// What the start of the first, the last and in a hurry the middle block shows.
struct Rehearsal {
  std::vector<std::string> inputs;   ///< The buffers that they only read.
  std::vector<std::string> updated;  ///< Those that they read before they write them.
  std::map<std::string, Footprint> footprints;
  bool finished = false;
  bool overran = false;            ///< A buffer was too small to show all of its footprint.
  std::uint64_t instructions = 0;  ///< Of the longest block.
};

Rehearsal rehearse(const Plan& plan, bool hurry, Progress& progress);

/// The elements that would have kept these faults inside the buffer, or 0 if none ran past its end.
std::uint64_t extent_needed(const Buffer& buffer, std::span<const sim::Fault> faults);

}  // namespace dim3viz
