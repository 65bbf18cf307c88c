#include "runtime/modelled_time.h"

#include "runtime/backlog.h"
#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/host_threads.h"
#include "runtime/launches.h"
#include "runtime/names.h"

namespace dim3viz::runtime {
namespace {

using timed::Command;

/// A launch takes three, so this leaves room for all the events that a recording lists.
constexpr std::uint64_t most_commands = 8 * recorded::most_events;

thread_local bool call_is_listed = false;

std::string name_of_call(const Site& site) {
  return site.call.empty() ? "cudaLaunchKernel" : site.call;
}

timed::Work timed_copy(Context& context, const CopyWork& copy) {
  using enum timed::Direction;
  const Allocation *to = context.allocations.find(copy.to.address),
                   *from = context.allocations.find(copy.from.address);
  const auto is_on_host = [](const Allocation* side) {
    return side == nullptr || side->buffer.kind == recorded::Buffer::pinned;
  };
  timed::Work work{.kind = timed::Span::copy,
                   .name = "copy",
                   .bytes = static_cast<std::uint64_t>(product(copy.extent)),
                   .direction = is_on_host(from) ? (is_on_host(to) ? within_host : to_device)
                                                 : (is_on_host(to) ? to_host : within_device),
                   .pageable = to == nullptr || from == nullptr};
  work.duration = context.time.gpu.copy(work.direction, work.bytes, work.pageable);
  return work;
}

timed::Work timed_fill(Context& context, const FillWork& fill) {
  // It is a kernel of the driver's, and one of this size keeps every SM busy.
  constexpr double filling_bytes = 4 << 20;
  const auto bytes = static_cast<std::uint64_t>(product(fill.extent));
  return {timed::Span::memset, "memset", context.time.gpu.memset(bytes),
          static_cast<double>(bytes) / filling_bytes, bytes};
}

}  // namespace

timed::Ticket ModelledTime::send(const Command& command) {
  if (!is_cut_short_ && command.kind == Command::call && journalled_ >= most_commands) {
    note_once("The program made too many calls to list, so the timeline ends before it does.");
    is_cut_short_ = true;
  }
  if (!is_cut_short_) context_.log.journal.add(command);
  ++journalled_;
  return scheduler_.take(command);
}

void ModelledTime::note_once(const std::string& text) {
  if (notes_.insert(text).second) send({.kind = Command::note, .work = {.name = text}});
}

void ModelledTime::list_call(std::string name, double cost) {
  for (const unsigned thread : take_ended_threads()) send({Command::end_thread, thread});
  send({.thread = thread_number(), .work = {.name = std::move(name), .duration = cost}});
}

timed::Ticket ModelledTime::give(Command command) {
  // What that thread does belongs to calls that have returned.
  if (on_backlog_thread()) return 0;
  if (!std::exchange(call_is_listed, true)) {
    const std::string name = name_of_call(context_.site);
    list_call(name, timed::call_cost(name));
  }
  command.thread = thread_number();
  return send(command);
}

timed::Ticket ModelledTime::give_at(Position& position, Command command) {
  command.stream = {position.stream, position.stream_kind};
  command.tickets = position.nodes;
  const timed::Ticket ticket = give(std::move(command));
  if (position.in_graph) position.nodes = {ticket};
  return ticket;
}

void ModelledTime::begin_call() { call_is_listed = false; }

void ModelledTime::end_call() {
  if (!call_is_listed && timed::call_cost(name_of_call(context_.site)) > 0) spend(0);
  context_.log.journal.flush();
}

void ModelledTime::identify_call(std::optional<unsigned> event) {
  if (event) give({.kind = Command::complete, .work = {.recorded = *event}});
}

void ModelledTime::spend(double microseconds) {
  give({.kind = Command::linger, .work = {.duration = microseconds}});
}

void ModelledTime::spend_on(const recorded::Buffer& buffer, bool frees,
                            std::optional<unsigned> event) {
  const std::string& call = context_.site.call;
  if (call.starts_with("cudaGraph")) return;
  if (buffer.kind == recorded::Buffer::managed)
    note_once(
        "Managed memory is modelled as if it were on the GPU. Moving its pages takes longer.");
  if (!call.ends_with("Async"))
    spend(timed::memory_cost(buffer.bytes, buffer.kind == recorded::Buffer::pinned, frees));
  identify_call(event);
}

timed::Ticket ModelledTime::submit(Position& position, const Work& work) {
  Command command{Command::submit};
  if (const auto* kernel = std::get_if<KernelWork>(&work.job)) {
    command.work.name = brief_name(*kernel->kernel);
    command.held = true;
  } else if (const auto* copy = std::get_if<CopyWork>(&work.job)) {
    command.work = timed_copy(context_, *copy);
  } else {
    command.work = timed_fill(context_, std::get<FillWork>(work.job));
  }
  ++work_submitted_;
  return give_at(position, std::move(command));
}

void ModelledTime::submit_host_function(Position& position, std::optional<unsigned> event) {
  ++work_submitted_;
  give_at(position, {.kind = Command::submit,
                     .work = {.kind = timed::Span::host_function,
                              .name = "host function",
                              .duration = timed::host_function_time,
                              .recorded = event.value_or(timed::none)}});
}

void ModelledTime::complete(const Turn& turn, std::optional<unsigned> event, timed::Work kernel) {
  kernel.recorded = event.value_or(timed::none);
  send({.kind = Command::complete, .work = std::move(kernel), .tickets = {turn.ticket}});
}

void ModelledTime::complete_launch(const Turn& turn, std::optional<unsigned> event,
                                   const KernelWork& work, const Workload& workload) {
  const Estimate estimate = gpu.run(workload);
  if (estimate.unoptimised)
    note_once("The kernels were built without optimisation, which makes them much slower.");
  const Estimate::Part& worst = estimate.part(estimate.bound);
  timed::Shape shape{work.launch, bound_sentence(estimate), std::string(name_of(estimate.bound)),
                     worst.file, worst.line};
  shape.launch.shared += work.kernel->static_shared;
  const double saved =
      turn.in_graph ? std::min(timed::saved_in_graph, estimate.microseconds / 2) : 0;
  complete(turn, event,
           {.duration = estimate.microseconds - saved,
            .fill = estimate.fill,
            .shape = std::move(shape)});
}

void ModelledTime::record(Position& position, cudaEvent_t event) {
  const auto [known, fresh] = event_names_.try_emplace(context_.site.place);
  if (fresh && !position.in_graph) known->second = argument_name(context_.site, 0);
  give_at(position, {.kind = Command::record,
                     .work = {timed::Span::event, known->second.empty() ? "event" : known->second},
                     .event = address_of(event)});
}

void ModelledTime::await(Position& position, cudaEvent_t event) {
  // In a graph, only a node can wait.
  give_at(position, {.kind = position.in_graph ? Command::submit : Command::await_event,
                     .work = {timed::Span::event, "wait for an event"},
                     .event = address_of(event)});
}

void ModelledTime::race(timed::Ticket earlier, timed::Ticket later, const std::string& buffer) {
  if (earlier == 0) return;
  if (later == 0) {
    give({.kind = Command::race, .work = {.name = buffer}, .tickets = {earlier}});
  } else {
    send({.kind = Command::race, .work = {.name = buffer}, .tickets = {earlier, later}});
  }
}

void ModelledTime::race_with_host(timed::Ticket work, const std::string& buffer) {
  if (work == 0) return;
  list_call("the host uses " + buffer, 0);
  send({.kind = Command::race,
        .thread = thread_number(),
        .work = {.name = buffer},
        .tickets = {work}});
}

}  // namespace dim3viz::runtime
