#pragma once

// The streams that exist, and how the default stream ties them together.

#include "runtime/graph.h"

namespace dim3viz::runtime {

struct Capture;

/// How far a stream or an event has come in a capture.
struct Frontier {
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> nodes;  ///< The next node depends on these.
};

struct Stream {
  cudaStream_t handle = nullptr;
  unsigned number = 0;  ///< As `recorded::Event::stream`.
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  Attributes attributes;
  Clock given;        ///< All that it has been given or told to wait for.
  Frontier frontier;  ///< It has no capture unless the stream is capturing.

  bool is_legacy() const { return handle == cudaStreamLegacy; }
  bool is_blocking() const { return (flags & cudaStreamNonBlocking) == 0; }
  timed::Stream::Kind kind() const {
    return is_legacy()     ? timed::Stream::legacy
           : is_blocking() ? timed::Stream::blocking
                           : timed::Stream::non_blocking;
  }
};

inline constexpr int least_priority = 0, greatest_priority = -5;

class StreamTable {
 public:
  StreamTable() { all_[cudaStreamLegacy].handle = cudaStreamLegacy; }

  Stream& create(unsigned flags, int priority);
  void destroy(cudaStream_t handle) { all_.erase(handle); }

  /// `per_thread` says which default stream a null handle means. Throws Failure.
  Stream& find(cudaStream_t handle, bool per_thread);

  /// Null once it has been destroyed.
  Stream* find_again(cudaStream_t handle);

  Position position_of(const Stream& stream) const;

  /// The stream's later work comes after this.
  void advance(Stream& stream, const Clock& work, const Order& order);

 private:
  Stream& own_stream(bool is_default);

  std::map<cudaStream_t, Stream> all_;
  Clock blocking_work_;  ///< Of all the streams that the legacy one waits for.
  unsigned created_ = 0;
  bool has_default_ = false;  ///< A thread's own stream has been given the number 0.
};

// These throw Failure for a handle that is no stream.

Stream& stream_of(Context& context, cudaStream_t handle);

/// For a stream that is not capturing. `step` may let other threads make calls.
void continue_stream(Context& context, cudaStream_t handle,
                     const std::function<void(Position&)>& step);

/// As `submit`, for any kind of node.
void enqueue(Context& context, cudaStream_t handle, Node node);

/// Work that the host waits for, and how the model of time is told so.
struct Awaited {
  Clock work;
  timed::Command command;
};

/// All that the host must wait for to know that the stream is idle.
Awaited work_of_stream(Context& context, cudaStream_t handle);

/// The host waits for this work. Throws a Failure if it has had a fault.
void wait_for(Context& context, const Awaited& awaited);

/// The same for a call that only asks. Throws `cudaErrorNotReady` if the work is still under way.
void poll(Context& context, const Awaited& awaited);

/// Lists the call that is being answered as one that waits.
void record_wait(Context& context, unsigned stream);

}  // namespace dim3viz::runtime
