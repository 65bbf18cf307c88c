#pragma once

// Works out when a program's calls and work would happen on a GPU. docs/streams-model.md gives the
// rules. Times are in microseconds.

#include <memory>

#include "recording/command.h"
#include "timing/call_costs.h"

namespace dim3viz {

struct SchedulerOptions {
  std::string gpu;            ///< For `Activity::gpu`.
  unsigned copy_engines = 2;  ///< With 1, copies to and from the device take turns.
  timed::Delays delays;
  std::size_t most_spans = timed::none;  ///< Later ones are scheduled, but not listed.
};

/// The same commands always give the same result. Time and memory grow in step with their number.
class Scheduler {
 public:
  explicit Scheduler(const SchedulerOptions& options = {});
  ~Scheduler();

  /// Gives the ticket of a `submit` or a `record`, and otherwise 0.
  timed::Ticket take(const timed::Command& command);

  /// When the GPU reaches the place at which this event was last recorded.
  std::optional<double> time_of(std::uint64_t event);

  /// Lets the GPU finish.
  Activity finish() &&;

  // Each of the rest is one whole call by the first thread, at its usual cost.

  void launch(timed::Stream stream, std::string kernel, double duration, double fill = 1);

  /// `call` may be any that gives work to a stream, such as "cudaMemcpy" or "cudaMemcpyAsync".
  void submit(std::string call, timed::Stream stream, timed::Work work);

  void record(timed::Stream stream, std::uint64_t event);
  void await_event(timed::Stream stream, std::uint64_t event);
  void synchronise(timed::Stream stream);

  /// Waits for the whole device. With a `call` such as "cudaFree", that is a hidden wait.
  void synchronise(std::string call = "cudaDeviceSynchronize");

  struct Node {
    timed::Work work;
    std::vector<unsigned> after;  ///< Earlier nodes.
  };
  void launch_graph(timed::Stream stream, const std::vector<Node>& nodes);

 private:
  void begin_call(std::string name);

  class State;
  std::unique_ptr<State> state_;
};

}  // namespace dim3viz
