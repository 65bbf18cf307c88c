// The calls that make, reshape and destroy graphs.

#include "runtime/context.h"
#include "runtime/handles.h"
#include "runtime/node_parameters.h"
#include "runtime/pools.h"

namespace dim3viz::runtime {
namespace {

void check_removable(const Graph& graph) {
  if (!has_node(graph, {cudaGraphNodeTypeMemAlloc, cudaGraphNodeTypeMemFree})) return;
  throw Failure{cudaErrorNotSupported, "nothing can be removed from a graph with memory nodes.",
                "Build a new graph."};
}

/// Gives `change` the dependencies of each edge's end, and its start.
void change_edges(Graph& graph, std::span<const cudaGraphNode_t> from,
                  std::span<const cudaGraphNode_t> to,
                  void (*change)(std::vector<cudaGraphNode_t>&, cudaGraphNode_t)) {
  check_nodes(graph, from);
  check_nodes(graph, to);
  for (std::size_t edge = 0; edge < from.size(); ++edge) {
    if (from[edge] == to[edge]) {
      throw Failure{cudaErrorInvalidValue, "a node cannot depend on itself.",
                    "Give each edge two different nodes."};
    }
    change(graph.nodes.at(to[edge]).after, from[edge]);
  }
}

void set_node_attribute(Context& context, Node& node, cudaKernelNodeAttrID id,
                        const cudaKernelNodeAttrValue& value) {
  const cudaKernelNodeParams kernel = kernel_parameters(node);
  if (id == cudaLaunchAttributeDeviceUpdatableKernelNode)
    throw Lacking{"graph nodes that kernels can change"};
  if (id == cudaLaunchAttributeCooperative || id == cudaLaunchAttributeClusterDimension) {
    auto& work = std::get<KernelWork>(std::get<Work>(node.task).job);
    LaunchTraits traits{work.cooperative, work.launch.cluster};
    traits.add(id, value);
    work = make_launch(context, kernel.func, kernel.gridDim, kernel.blockDim, kernel.kernelParams,
                       kernel.sharedMemBytes, traits);
  }
  node.attributes[id] = value;
}

}  // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  const auto create = [&](Context& context) {
    cudaGraph_t& handle = target_of(graph, "pGraph");
    check_flags(flags, 0, "0");
    handle = context.part<Graphs>().add({fresh_handle<cudaGraph_t>()}).handle;
  };
  return answer(__func__, create, AfterFault::works);
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return answer(__func__, [&](Context& context) {
    cudaGraph_t& handle = target_of(clone, "pGraphClone");
    auto& graphs = context.part<Graphs>();
    check_copyable(graphs.graph(original), "cloned");
    handle = graphs.add(clone_of(graphs.graph(original))).handle;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return answer(__func__, [&](Context& context) {
    context.part<Graphs>().remove(graph);
    collect_graph_memory(context);
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return answer(__func__, [&](Context& context) {
    check_removable(context.part<Graphs>().graph_of(node));
    context.part<Graphs>().remove_node(node);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* /*edges*/,
                                     std::size_t count) {
  return answer(__func__, [&](Context& context) {
    change_edges(context.part<Graphs>().graph(graph), nodes_at(from, count), nodes_at(to, count),
                 [](std::vector<cudaGraphNode_t>& after, cudaGraphNode_t start) {
                   if (std::ranges::count(after, start) == 0) return after.push_back(start);
                   throw Failure{cudaErrorInvalidValue, "the graph has that edge already.",
                                 "Add each edge once."};
                 });
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t handle, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* /*edges*/, std::size_t count) {
  return answer(__func__, [&](Context& context) {
    Graph& graph = context.part<Graphs>().graph(handle);
    check_removable(graph);
    change_edges(graph, nodes_at(from, count), nodes_at(to, count),
                 [](std::vector<cudaGraphNode_t>& after, cudaGraphNode_t start) {
                   if (std::erase(after, start) > 0) return;
                   throw Failure{cudaErrorInvalidValue, "the graph has no such edge.",
                                 "Give it edges that cudaGraphGetEdges lists."};
                 });
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue* value) {
  return answer(__func__, [&](Context& context) {
    set_node_attribute(context, context.part<Graphs>().node(node), id, target_of(value, "value"));
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return answer(__func__, [&](Context& context) {
    auto& graphs = context.part<Graphs>();
    check_node_type(graphs.node(from), cudaGraphNodeTypeKernel);
    for (const auto& [id, value] : graphs.node(from).attributes)
      set_node_attribute(context, graphs.node(to), id, value);
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* made, cudaGraph_t handle,
                                             unsigned initial, unsigned flags) {
  return answer(__func__, [&](Context& context) {
    cudaGraphConditionalHandle& address = target_of(made, "pHandle_out");
    auto& graphs = context.part<Graphs>();
    Graph& graph = graphs.graph(handle);
    check_flags(flags, cudaGraphCondAssignDefault, "0 or cudaGraphCondAssignDefault");
    const unsigned region = context.device.memory.add(sim::system_region(sizeof(unsigned)));
    address = sim::address::of_region(region);
    graph.conditions[address] = {region, flags != 0 ? std::optional(initial) : std::nullopt};
    graphs.conditions[address] = handle;
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
