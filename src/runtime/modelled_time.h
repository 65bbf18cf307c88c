#pragma once

// When the program's calls and work would happen on the GPU that is modelled.

#include <chrono>

#include "runtime/order.h"
#include "timing/estimate.h"
#include "timing/scheduler.h"

namespace dim3viz::runtime {

/// Gives each command to a scheduler, which answers `cudaEventElapsedTime`, and to the journal,
/// from which `dim3viz run` makes the timeline.
class ModelledTime {
 public:
  ModelledTime(Context& context, const GpuModel& model)
      : gpu(model), context_(context), scheduler_({.most_spans = 0}) {}

  /// These enclose each call. One that costs nothing and gives no command is not listed.
  void begin_call();
  void end_call();

  /// Says which of the recording's events the call is.
  void identify_call(std::optional<unsigned> event);

  /// The call has allocated or freed this.
  void spend_on(const recorded::Buffer& buffer, bool frees, std::optional<unsigned> event);
  void spend(double microseconds);

  /// A kernel's duration is known only once it has run, so it has to be completed with that.
  timed::Ticket submit(Position& position, const Work& work);
  void submit_host_function(Position& position, std::optional<unsigned> event);
  void complete(const Turn& turn, std::optional<unsigned> event, timed::Work kernel = {});

  /// For a launch that has just run, or has been repeated.
  void complete_launch(const Turn& turn, std::optional<unsigned> event, const KernelWork& work,
                       const Workload& workload);

  void record(Position& position, cudaEvent_t event);
  void await(Position& position, cudaEvent_t event);

  /// In microseconds, for an event that the host has waited for.
  double time_of(cudaEvent_t event) { return scheduler_.time_of(address_of(event)).value_or(0); }

  /// Grows with each launch, copy, memset and host function.
  std::uint64_t work_submitted() const { return work_submitted_; }

  /// Without a later ticket, the other side is the call that is being answered.
  void race(timed::Ticket earlier, timed::Ticket later, const std::string& buffer);
  void race_with_host(timed::Ticket work, const std::string& buffer);

  /// As part of the call that is being answered.
  timed::Ticket give(timed::Command command);

  ModelledGpu gpu;
  bool is_explained = false;  ///< The user has been told that times are modelled.

 private:
  timed::Ticket give_at(Position& position, timed::Command command);
  void list_call(std::string name, double cost);
  void note_once(const std::string& text);
  timed::Ticket send(const timed::Command& command);

  Context& context_;
  Scheduler scheduler_;
  std::uint64_t work_submitted_ = 0, journalled_ = 0;
  bool is_cut_short_ = false;
  std::map<recorded::Place, std::string> event_names_;
  std::set<std::string> notes_;
};

}  // namespace dim3viz::runtime
