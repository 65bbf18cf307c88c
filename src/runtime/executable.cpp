#include "runtime/executable.h"

#include "runtime/capture.h"
#include "runtime/context.h"
#include "runtime/graph_update.h"
#include "runtime/handles.h"
#include "runtime/pools.h"
#include "runtime/tasks.h"

namespace dim3viz::runtime {
namespace {

struct Executables {
  std::map<cudaGraphExec_t, std::shared_ptr<Executable>> all;
};

const std::shared_ptr<Executable>& shared_executable(Context& context, cudaGraphExec_t handle) {
  return held_by(context.part<Executables>().all, handle, cudaErrorInvalidValue, "executable graph",
                 "cudaGraphInstantiate");
}

Node* find_node(Graph& graph, cudaGraphNode_t wanted) {
  if (const auto found = graph.nodes.find(wanted); found != graph.nodes.end())
    return &found->second;
  Node* found = nullptr;
  for_each_node(graph, [&](cudaGraphNode_t handle, Node& node) {
    if (handle == wanted) found = &node;
  });
  return found;
}

void check_structure(const Graph& graph, cudaGraphInstantiateResult& result) {
  if (in_order(graph).size() != graph.nodes.size()) {
    result = cudaGraphInstantiateInvalidStructure;
    throw Failure{cudaErrorInvalidValue, "its graph has a cycle, so some nodes could never start.",
                  "Remove one of the cycle's edges."};
  }
  for (const auto& [handle, condition] : graph.conditions) {
    if (condition.has_node) continue;
    result = cudaGraphInstantiateConditionalHandleUnused;
    throw Failure{cudaErrorInvalidValue, "its graph has a conditional handle that no node uses.",
                  "Add the conditional node, or do not create the handle."};
  }
  for (const auto& [handle, node] : graph.nodes) {
    for (const Graph& body : node.bodies) check_structure(body, result);
  }
}

void instantiate(Context& context, cudaGraphExec_t& made, cudaGraph_t handle,
                 cudaGraphInstantiateParams& how) {
  how.result_out = cudaGraphInstantiateError;
  how.errNode_out = nullptr;
  const Graph& graph = context.part<Graphs>().graph(handle);
  check_flags(how.flags,
              cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUpload |
                  cudaGraphInstantiateFlagDeviceLaunch | cudaGraphInstantiateFlagUseNodePriority,
              "0, or flags whose names start with cudaGraphInstantiateFlag");
  check_structure(graph, how.result_out);
  auto& all = context.part<Executables>().all;
  if (std::ranges::any_of(all,
                          [&](const auto& each) { return each.second->graph.handle == handle; }))
    check_copyable(graph, "instantiated twice at one time");
  context.time.spend(timed::instantiation_per_node * static_cast<double>(graph.nodes.size()));
  made = fresh_handle<cudaGraphExec_t>();
  all[made] = std::make_shared<Executable>(Executable{graph, how.flags});
  how.result_out = cudaGraphInstantiateSuccess;
}

cudaError_t instantiate_with_flags(const char* call, cudaGraphExec_t* made, cudaGraph_t graph,
                                   unsigned long long flags) {
  return answer(call, [&](Context& context) {
    cudaGraphInstantiateParams how{flags};
    instantiate(context, target_of(made, "pGraphExec"), graph, how);
  });
}

void check_memory_is_free(const Executable& executable) {
  if ((executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0) return;
  for_each_node(executable.graph, [](cudaGraphNode_t, const Node& node) {
    const auto* allocate = std::get_if<task::Allocate>(&node.task);
    if (allocate == nullptr || !allocate->memory->in_use) return;
    throw Failure{.cause = "memory that the graph allocated in its last launch has not been freed.",
                  .fix =
                      "Free it first, or instantiate the graph with "
                      "cudaGraphInstantiateFlagAutoFreeOnLaunch.",
                  .related = {related(node.site.place, "the node that allocates it")}};
  });
}

Node& switchable_node(Context& context, cudaGraphExec_t executable, cudaGraphNode_t handle) {
  Node& node = node_in(executable_of(context, executable), handle);
  if (std::holds_alternative<Work>(node.task)) return node;
  throw Failure{cudaErrorInvalidValue, "only a kernel, memcpy or memset node can be disabled.",
                "Give it one of those."};
}

}  // namespace

Executable& executable_of(Context& context, cudaGraphExec_t handle) {
  return *shared_executable(context, handle);
}

Node& node_in(Executable& executable, cudaGraphNode_t handle) {
  if (Node* node = find_node(executable.graph, handle)) return *node;
  throw Failure{cudaErrorInvalidValue, "its node was not in the graph when that was instantiated.",
                "Give it a node of the graph that cudaGraphInstantiate was given."};
}

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* made, cudaGraph_t graph,
                                 unsigned long long flags) {
  return instantiate_with_flags(__func__, made, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* made, cudaGraph_t graph,
                                          unsigned long long flags) {
  return instantiate_with_flags(__func__, made, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* made, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* how) {
  return answer(__func__, [&](Context& context) {
    instantiate(context, target_of(made, "pGraphExec"), graph, target_of(how, "instantiateParams"));
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return answer(__func__, [&](Context& context) {
    target_of(flags, "flags") = executable_of(context, executable).flags &
                                ~static_cast<unsigned long long>(cudaGraphInstantiateFlagUpload);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return answer(__func__, [&](Context& context) {
    executable_of(context, executable);
    context.part<Executables>().all.erase(executable);
    collect_graph_memory(context);
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t model,
                                cudaGraphExecUpdateResultInfo* result) {
  return answer(__func__, [&](Context& context) {
    target_of(result, "resultInfo") = {cudaGraphExecUpdateError};
    *result =
        update_graph(executable_of(context, executable).graph, context.part<Graphs>().graph(model));
    // Programs try an update first, and instantiate the graph afresh if that fails.
    if (result->result != cudaGraphExecUpdateSuccess)
      throw Failure{.error = cudaErrorGraphExecUpdateFailure, .expected = true};
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned enabled) {
  return answer(__func__, [&](Context& context) {
    switchable_node(context, executable, node).enabled = enabled != 0;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* enabled) {
  return answer(__func__, [&](Context& context) {
    target_of(enabled, "isEnabled") = switchable_node(context, executable, node).enabled ? 1 : 0;
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t handle, cudaStream_t stream) {
  return answer(__func__, [&](Context& context) {
    Executable& executable = executable_of(context, handle);
    refuse_if_capturing(stream_of(context, stream));
    continue_stream(context, stream, [&](Position& position) {
      position.after.add(executable.last_launch);
      executable.last_launch = position.after;
    });
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
  return answer(__func__, [&](Context& context) {
    // Another thread may destroy it while this one waits for a host node.
    const std::shared_ptr<Executable> executable = shared_executable(context, handle);
    refuse_if_capturing(stream_of(context, stream));
    check_memory_is_free(*executable);
    continue_stream(context, stream, [&](Position& position) {
      position.after.add(executable->last_launch);
      context.time.give({.kind = timed::Command::begin_graph,
                         .stream = {position.stream, position.stream_kind},
                         .event = address_of(handle)});
      run_graph(context, executable->graph, position);
      context.time.give({timed::Command::end_graph});
      executable->last_launch = position.after;
    });
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
