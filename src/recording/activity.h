#pragma once

// What ran when, on the host and on the GPU, as a plain value. Times are in microseconds from the
// start of the first span.

#include <limits>
#include <string>
#include <vector>

#include "launch/launch.h"

namespace dim3viz {
namespace timed {

/// An index that points at nothing.
inline constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

enum class Direction : std::uint8_t { to_device, to_host, within_device, within_host };

/// One stretch of work. It is small, since there can be millions.
struct Span {
  enum Kind : std::uint8_t {
    call,   ///< Of CUDA's API, on a host thread.
    range,  ///< On a host thread, around calls: one of PyTorch's operators, say.
    kernel,
    copy,
    memset,
    host_function,
    event  ///< Where a stream reaches a recorded event. It takes no time.
  };

  double start = 0, end = 0;
  std::uint64_t bytes = 0;      ///< Of a copy or a memset.
  std::uint32_t name = 0;       ///< Of `Activity::names`.
  std::uint32_t track = 0;      ///< Of `Activity::tracks`.
  std::uint32_t parent = none;  ///< The call that submitted it, or the range around a host's span.
  std::uint32_t shape = none;   ///< Of `Activity::shapes`, for a kernel.
  std::uint32_t recorded = none;  ///< Of `Recording::events`, if it is one of them.
  Kind kind = call;
  Direction direction = Direction::to_device;  ///< Of a copy.
  bool pageable = false;                       ///< A copy's host memory is not pinned.

  bool on_host() const { return kind == call || kind == range; }
  double duration() const { return end - start; }
  bool operator==(const Span&) const = default;
};

/// A host thread or a stream. A stream's spans follow one another, and a thread's may nest.
struct Track {
  enum Kind : std::uint8_t { thread, default_stream, stream };

  Kind kind = thread;
  std::uint64_t number = 0;  ///< As the recording or the profiler has it.
  unsigned device = 0;
  unsigned branch = 0;  ///< From 1 on for the further tracks that a stream's graphs need.

  bool operator==(const Track&) const = default;
};

/// How a kernel was launched. Launches that agree in all of it share one.
struct Shape {
  Launch launch;  ///< Its shared memory is the static and the dynamic together.
  /// For a modelled launch: "Bound by memory traffic, most of it on line 12."
  std::string bound;
  std::string bound_name;  ///< The same in a word or two, for scripts.
  std::string file;        ///< With `line`, where most of that is. They may be empty and 0.
  unsigned line = 0;

  bool operator==(const Shape&) const = default;
};

/// Span `later` could not start, or if it is a call could not return, until span `earlier` had
/// ended. A span's parent and the span before it on its track are not listed.
struct Wait {
  enum Reason : std::uint8_t {
    event,            ///< `cudaStreamWaitEvent`
    synchronisation,  ///< A call whose purpose is to wait.
    hidden,           ///< A call that also waits, such as `cudaFree` or `cudaMemcpy`.
    pageable,         ///< An asynchronous copy that holds up the host, since it is not pinned.
    default_stream,
    graph_edge,
    copy_engine,
    full_gpu
  };

  std::uint32_t earlier = 0, later = 0;
  Reason reason = event;

  bool operator==(const Wait&) const = default;
};

/// Two spans that touch the same bytes, with nothing to order them.
struct Race {
  std::uint32_t first = 0, second = 0;
  std::string buffer;

  bool operator==(const Race&) const = default;
};

/// One launch of a CUDA graph. Its nodes are the spans whose parent is `call`. A `graph_edge` may
/// also join a node to the work before or after the launch, if that is on another track.
struct GraphLaunch {
  std::uint32_t call = 0;
  bool edges_known = true;  ///< They are the waits whose reason is `graph_edge`.

  bool operator==(const GraphLaunch&) const = default;
};

}  // namespace timed

struct Activity {
  enum class Origin : std::uint8_t { modelled, cupti, pytorch };

  Origin origin = Origin::modelled;
  std::string gpu;  ///< As `parse_gpu` reads it. Empty if it is not known.

  std::vector<std::string> names;
  std::vector<timed::Track> tracks;
  std::vector<timed::Shape> shapes;
  std::vector<timed::Span> spans;  ///< In the order of their starts.
  std::vector<timed::Wait> waits;  ///< A measurement lists only those that its source states.
  std::vector<timed::Race> races;
  std::vector<timed::GraphLaunch> graphs;

  /// What a reader must know: "The trace has no GPU events.", or that later spans are left out.
  std::vector<std::string> notes;

  bool measured() const { return origin != Origin::modelled; }
  bool operator==(const Activity&) const = default;
};

}  // namespace dim3viz
