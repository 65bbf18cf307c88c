#include "runtime/tasks.h"

#include <cstring>

#include "runtime/context.h"

#include "runtime/events.h"
#include "runtime/pools.h"

namespace dim3viz::runtime {
namespace {

bool uses_pageable_memory(Context& context, const Work& work) {
  const auto* copy = std::get_if<CopyWork>(&work.job);
  return copy != nullptr && (context.allocations.find(copy->to.address) == nullptr ||
                             context.allocations.find(copy->from.address) == nullptr);
}

struct TaskRunner {
  Context& context;
  const Node& node;
  Position& position;

  void operator()(task::Nothing /*nothing*/) const {}

  void operator()(const Work& work) const {
    // The program may reuse pageable memory as soon as the call returns.
    if (!position.in_graph && uses_pageable_memory(context, work))
      await_backlog(context, position.after);
    if (context.fault != cudaSuccess) return;
    in_turn([work, ticket = context.time.submit(position, work)](Context& now, Turn turn) {
      turn.ticket = ticket;
      perform(now, work, turn);
    });
  }

  void operator()(const task::CallHost& host) const {
    call_host(context, node.site, position, [call = host.call](cudaError_t fault) {
      if (fault == cudaSuccess) call.fn(call.userData);
    });
  }

  void operator()(task::RecordEvent record) const { record_event(context, record.event, position); }

  void operator()(task::AwaitEvent await) const { await_event(context, await.event, position); }

  void operator()(const task::Allocate& allocate) const {
    begin_use(context, *allocate.memory, position.after);
    in_turn([memory = allocate.memory, site = node.site](Context& now, const Turn& turn) {
      allocate_in_turn(now, *memory, site, turn);
    });
  }

  void operator()(const task::Free& free) const {
    end_use(context, *free.memory, position.after);
    in_turn([memory = free.memory, site = node.site](Context& now, const Turn& turn) {
      free_in_turn(now, *memory, site, turn);
    });
  }

  void operator()(task::RunChild /*child*/) const {
    run_graph(context, node.bodies.front(), position);
  }

  void operator()(task::Choose choose) const {
    if (choose.type == cudaGraphCondTypeWhile) {
      while (value_of(choose) != 0 && context.fault == cudaSuccess)
        run_graph(context, node.bodies.front(), position);
      return;
    }
    const unsigned value = value_of(choose);
    const unsigned chosen = choose.type == cudaGraphCondTypeIf ? unsigned{value == 0} : value;
    if (chosen < node.bodies.size()) run_graph(context, node.bodies[chosen], position);
  }

  void in_turn(Action action) const {
    give_backlog_time(context, position.after);
    act(context, position, std::move(action));
  }

  unsigned value_of(task::Choose choose) const {
    await_backlog(context, position.after);
    const sim::Memory& memory = context.device.memory;
    unsigned value = 0;
    std::memcpy(&value, memory.bytes(memory.find(choose.condition)->region).data(), sizeof value);
    return value;
  }
};

}  // namespace

void run_node(Context& context, const Node& node, Position& position) {
  if (node.enabled) std::visit(TaskRunner{context, node, position}, node.task);
}

void run_graph(Context& context, const Graph& graph, Position& position) {
  for (const auto& [handle, condition] : graph.conditions) {
    if (!condition.initial) continue;
    await_backlog(context, position.after);
    std::memcpy(context.device.memory.bytes(condition.region).data(), &*condition.initial,
                sizeof(unsigned));
  }
  context.part<Order>().prune(position.after);
  const Clock start = position.after;
  std::map<cudaGraphNode_t, Position> ends;
  std::set<timed::Ticket> last_nodes;
  for (cudaGraphNode_t handle : in_order(graph)) {
    const Node& node = graph.nodes.at(handle);
    Position own{node.after.empty() ? start : Clock{}, position.stream, true};
    std::set<timed::Ticket> before;
    if (node.after.empty()) before.insert(position.nodes.begin(), position.nodes.end());
    for (cudaGraphNode_t earlier : node.after) {
      own.after.add(ends[earlier].after);
      before.insert(ends[earlier].nodes.begin(), ends[earlier].nodes.end());
    }
    own.nodes.assign(before.begin(), before.end());
    run_node(context, node, own);
    position.after.add(own.after);
    for (const timed::Ticket ticket : before) last_nodes.erase(ticket);
    last_nodes.insert(own.nodes.begin(), own.nodes.end());
    ends[handle] = std::move(own);
  }
  if (!ends.empty()) position.nodes.assign(last_nodes.begin(), last_nodes.end());
}

void call_host(Context& context, const Site& site, Position& position, HostFunction function) {
  context.time.submit_host_function(
      position, context.log.add(event_at(recorded::Event::host_function, site, position.stream)));
  start_host_function(context.part<Order>().take_turn(position), std::move(function));
}

void check_host_function(bool is_given) {
  if (is_given) return;
  throw Failure{cudaErrorInvalidValue, "its function is a null pointer.", "Give it a function."};
}

}  // namespace dim3viz::runtime
