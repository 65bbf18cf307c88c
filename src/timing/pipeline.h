#pragma once

#include "recording/activity.h"

namespace dim3viz {

/// The textbook's use of streams. The data is cut into chunks, which are dealt to the streams in
/// turn. Each chunk is copied to the GPU, is worked on by a kernel, and is copied back.
struct Pipeline {
  /// What a program may do in its loop that spoils the overlap.
  enum class Mistake : std::uint8_t { none, default_stream, blocking_copy, free };

  unsigned chunks = 4, streams = 4;
  /// In microseconds, for all the data. The copy takes that long in each direction.
  unsigned copy_time = 400, kernel_time = 400;
  bool pinned = true;
  Mistake mistake = Mistake::none;

  /// Of the same work, one piece after another.
  double serial_time() const { return 2.0 * copy_time + kernel_time; }

  bool operator==(const Pipeline&) const = default;
};

/// On a GPU with a copy engine for each direction, which each kernel fills.
Activity schedule_pipeline(const Pipeline& pipeline);

}  // namespace dim3viz
