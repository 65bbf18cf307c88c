#pragma once

// What a program asks of a GPU, step by step. A `Scheduler` works out when each thing happens.
// Times are in microseconds.

#include <optional>

#include "recording/activity.h"

namespace dim3viz::timed {

struct Stream {
  enum Kind : std::uint8_t {
    legacy,       ///< The default stream, which takes turns with all the blocking ones.
    blocking,     ///< From `cudaStreamCreate`, or a thread's own default stream.
    non_blocking  ///< Made with `cudaStreamNonBlocking`.
  };

  unsigned number = 0;
  Kind kind = legacy;
};

/// Something that takes its turn in a stream or a graph.
struct Work {
  Span::Kind kind = Span::kernel;
  std::string name;
  double duration = 0;  ///< With the GPU to itself.
  double fill = 1;      ///< The share of the GPU that a kernel or a memset takes.
  std::uint64_t bytes = 0;
  Direction direction = Direction::to_device;
  bool pageable = false;
  std::optional<Shape> shape;
  std::uint32_t recorded = none;  ///< As in `Span`.
};

/// Each `submit` and `record` gets the next ticket, from 1 on.
using Ticket = std::uint64_t;

/// Most commands belong to the last `call` of their thread. As in CUDA, its name tells whether a
/// copy is asynchronous, and whether waiting is its purpose.
struct Command {
  enum Kind : std::uint8_t {
    call,         ///< It has `work`'s name, and keeps its thread busy for that one's duration.
    linger,       ///< The call keeps its thread busy for `work.duration` more.
    submit,       ///< Gives `work` to `stream`, or to the graph that is being launched. A node also
                  ///< waits for `event`.
    record,       ///< Likewise for the place of `event`.
    await_event,  ///< Later work in `stream` waits for `event`.
    begin_graph,  ///< In `stream`. It waits for the last launch that had the same `event`.
    end_graph,
    wait_for_stream,
    wait_for_event,
    wait_for_device,
    /// Gives `recorded` to `tickets[0]`, or with no ticket to the call. Work that is `held` gets
    /// its duration, fill and shape too, and can then start.
    complete,
    race,  ///< Between two `tickets`, or one and the call. The buffer is `work.name`.
    end_thread,
    note  ///< `work.name`, for `Activity::notes`.
  };

  Kind kind = call;
  unsigned thread = 0;  ///< The program's first is 0.
  Stream stream;
  Work work;
  std::uint64_t event = 0;
  std::vector<Ticket> tickets;  ///< For a graph's node, those that it comes after.
  bool held = false;            ///< Its duration is not known yet.
};

}  // namespace dim3viz::timed
