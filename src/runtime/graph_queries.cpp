// The calls that ask about a graph's nodes and edges.

#include "runtime/context.h"
#include "runtime/node_parameters.h"
#include "runtime/pools.h"

namespace dim3viz::runtime {
namespace {

using NodeList = std::vector<cudaGraphNode_t>;

/// Fills as much of `list` as it can, and the rest with zeros.
template <class T>
void hand_list(std::vector<T> found, T* list, std::size_t room) {
  if (list == nullptr) return;
  found.resize(room);
  std::ranges::copy(found, list);
}

/// `count` says how much room the lists have, and then how much of it is used. Without lists it is
/// told how much they need.
void hand_nodes(const NodeList& found, cudaGraphNode_t* list, cudaGraphEdgeData* edges,
                std::size_t* count) {
  std::size_t& room = target_of(count, "for the count");
  hand_list(found, list, room);
  hand_list({}, edges, room);
  room = list == nullptr ? found.size() : std::min(room, found.size());
}

NodeList nodes_where(const Graph& graph, const std::function<bool(const Node&)>& wanted) {
  NodeList found;
  for (const auto& [handle, node] : graph.nodes) {
    if (wanted(node)) found.push_back(handle);
  }
  return found;
}

template <class Result, class Get>
cudaError_t ask_node(const char* call, cudaGraphNode_t node, Result* result, Get get) {
  return answer(call, [&](Context& context) {
    target_of(result, "for the result") = get(context.part<Graphs>().node(node));
  });
}

template <class Kind>
Kind& task_in(Node& node, cudaGraphNodeType type) {
  check_node_type(node, type);
  return std::get<Kind>(node.task);
}

}  // namespace

extern "C" {

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  return answer(__func__, [&](Context& context) {
    const auto any = [](const Node&) { return true; };
    hand_nodes(nodes_where(context.part<Graphs>().graph(graph), any), nodes, nullptr, count);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  return answer(__func__, [&](Context& context) {
    const auto is_root = [](const Node& node) { return node.after.empty(); };
    hand_nodes(nodes_where(context.part<Graphs>().graph(graph), is_root), nodes, nullptr, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edges, std::size_t* count) {
  return answer(__func__, [&](Context& context) {
    NodeList starts, ends;
    for (const auto& [handle, node] : context.part<Graphs>().graph(graph).nodes) {
      starts.insert(starts.end(), node.after.begin(), node.after.end());
      ends.resize(starts.size(), handle);
    }
    hand_list(ends, to, target_of(count, "numEdges"));
    hand_nodes(starts, from, edges, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* edges, std::size_t* count) {
  return answer(__func__, [&](Context& context) {
    hand_nodes(context.part<Graphs>().node(node).after, nodes, edges, count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* edges, std::size_t* count) {
  return answer(__func__, [&](Context& context) {
    const auto follows = [&](const Node& other) {
      return std::ranges::count(other.after, node) > 0;
    };
    hand_nodes(nodes_where(context.part<Graphs>().graph_of(node), follows), nodes, edges, count);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* twin, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return answer(__func__, [&](Context& context) {
    auto& graphs = context.part<Graphs>();
    graphs.node(original);
    const NodeList found = nodes_where(graphs.graph(clone),
                                       [&](const Node& node) { return node.original == original; });
    if (found.empty()) {
      throw Failure{cudaErrorInvalidValue, "its graph has no copy of that node.",
                    "Give it a node that the original graph had when it was cloned."};
    }
    target_of(twin, "pNode") = found.front();
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return ask_node(__func__, node, type, type_of);
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* kernel) {
  return ask_node(__func__, node, kernel, kernel_parameters);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* copy) {
  return ask_node(__func__, node, copy, copy_parameters);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* fill) {
  return ask_node(__func__, node, fill, fill_parameters);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t handle, cudaHostNodeParams* call) {
  return ask_node(__func__, handle, call, [](Node& node) {
    return task_in<task::CallHost>(node, cudaGraphNodeTypeHost).call;
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t handle, cudaGraph_t* child) {
  return ask_node(__func__, handle, child, [](const Node& node) {
    check_node_type(node, cudaGraphNodeTypeGraph);
    return node.bodies.front().handle;
  });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t handle, cudaEvent_t* event) {
  return ask_node(__func__, handle, event, [](Node& node) {
    return task_in<task::RecordEvent>(node, cudaGraphNodeTypeEventRecord).event;
  });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t handle, cudaEvent_t* event) {
  return ask_node(__func__, handle, event, [](Node& node) {
    return task_in<task::AwaitEvent>(node, cudaGraphNodeTypeWaitEvent).event;
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t handle, cudaMemAllocNodeParams* result) {
  return ask_node(__func__, handle, result, [](Node& node) {
    const Pooled& memory = *task_in<task::Allocate>(node, cudaGraphNodeTypeMemAlloc).memory;
    return cudaMemAllocNodeParams{.poolProps = {.allocType = cudaMemAllocationTypePinned,
                                                .location = {cudaMemLocationTypeDevice, 0}},
                                  .bytesize = memory.bytes,
                                  .dptr = pointer_to(memory.address)};
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t handle, void* pointer) {
  return ask_node(__func__, handle, static_cast<void**>(pointer), [](Node& node) {
    return pointer_to(task_in<task::Free>(node, cudaGraphNodeTypeMemFree).memory->address);
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t handle, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue* value) {
  return ask_node(__func__, handle, value, [&](Node& node) {
    check_node_type(node, cudaGraphNodeTypeKernel);
    if (id == cudaLaunchAttributeCooperative)
      node.attributes[id].cooperative =
          std::get<KernelWork>(std::get<Work>(node.task).job).cooperative;
    return node.attributes[id];
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
