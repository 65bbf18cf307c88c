// The scheduler's shorthands, each of which gives the commands of one call.

#include "timing/scheduler.h"

namespace dim3viz {

void Scheduler::begin_call(std::string name) {
  const double cost = timed::call_cost(name);
  take({.work = {.name = std::move(name), .duration = cost}});
}

void Scheduler::launch(timed::Stream stream, std::string kernel, double duration, double fill) {
  submit("cudaLaunchKernel", stream, {timed::Span::kernel, std::move(kernel), duration, fill});
}

void Scheduler::submit(std::string call, timed::Stream stream, timed::Work work) {
  begin_call(std::move(call));
  take({.kind = timed::Command::submit, .stream = stream, .work = std::move(work)});
}

void Scheduler::record(timed::Stream stream, std::uint64_t event) {
  begin_call("cudaEventRecord");
  take({.kind = timed::Command::record,
        .stream = stream,
        .work = {timed::Span::event, "event " + std::to_string(event)},
        .event = event});
}

void Scheduler::await_event(timed::Stream stream, std::uint64_t event) {
  begin_call("cudaStreamWaitEvent");
  take({.kind = timed::Command::await_event, .stream = stream, .event = event});
}

void Scheduler::synchronise(timed::Stream stream) {
  begin_call("cudaStreamSynchronize");
  take({.kind = timed::Command::wait_for_stream, .stream = stream});
}

void Scheduler::synchronise(std::string call) {
  begin_call(std::move(call));
  take({timed::Command::wait_for_device});
}

void Scheduler::launch_graph(timed::Stream stream, const std::vector<Node>& nodes) {
  begin_call("cudaGraphLaunch");
  take({.kind = timed::Command::begin_graph, .stream = stream});
  std::vector<timed::Ticket> tickets;
  for (const Node& node : nodes) {
    timed::Command command{.kind = timed::Command::submit, .work = node.work};
    for (const unsigned earlier : node.after) command.tickets.push_back(tickets.at(earlier));
    tickets.push_back(take(command));
  }
  take({timed::Command::end_graph});
}

}  // namespace dim3viz
