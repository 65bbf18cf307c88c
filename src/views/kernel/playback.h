#pragma once

// The arrays as they are at a step of the timeline.

#include "subject/kernel_run.h"
#include "views/kernel/kernel_view.h"

namespace dim3viz {

/// Step 0 is before anything. Each launch then has its followed block's moments, and a step at
/// which all its blocks have run.
Track playback_track(const KernelRun& run);

struct Instant {
  unsigned pass = 0;
  std::size_t done = 0;  ///< Of its moments.
  bool whole = false;

  const Moment* moment(const KernelRun& run) const {
    return whole || done == 0 ? nullptr : &run.records[pass].moments[done - 1];
  }
};

Instant instant_at(const KernelRun& run, unsigned step);

/// "Step 3 of 37: ...", for the timeline.
std::string instant_words(const KernelRun& run, const Instant& instant, unsigned position,
                          const Track& track);

struct ElementState {
  std::optional<double> value;
  Use use;
  Toucher reader_now;  ///< In the current moment.
  bool written_now = false;
};

struct ArrayState {
  ArrayRef ref;
  std::span<const std::byte> bytes;   ///< Under `changes`. Empty for shared memory.
  const Sparse<Use>* uses = nullptr;  ///< Of a launch that has ended.
  Sparse<ElementState> changes;       ///< By the followed block.
  std::vector<std::uint64_t> written_now;

  ElementState at(const KernelRun& run, std::uint64_t index) const;
};

/// Each of the sequence's buffers that is a parameter or is used, then the launch's shared arrays.
std::vector<ArrayState> arrays_at(const KernelRun& run, const Instant& instant);

}  // namespace dim3viz
