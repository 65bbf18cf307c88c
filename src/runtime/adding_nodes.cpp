// The calls that add a node to a graph.

#include "runtime/context.h"
#include "runtime/node_parameters.h"

namespace dim3viz::runtime {
namespace {

cudaError_t add_to_graph(const char* call, cudaGraphNode_t* made, cudaGraph_t handle,
                         const cudaGraphNode_t* first, std::size_t count,
                         const std::function<Node(Context&)>& describe) {
  return answer(call, [&](Context& context) {
    cudaGraphNode_t& result = target_of(made, "pGraphNode");
    auto& graphs = context.part<Graphs>();
    const auto after = nodes_at(first, count);
    check_nodes(graphs.graph(handle), after);
    Node node = describe(context);
    node.after.assign(after.begin(), after.end());
    result = graphs.add_node(graphs.graph(handle), std::move(node));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* made, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, std::size_t count,
                                   const cudaKernelNodeParams* kernel) {
  return add_to_graph(__func__, made, graph, after, count, [&](Context& context) {
    return kernel_node(context, target_of(kernel, "pNodeParams"));
  });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* made, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, std::size_t count,
                                   const cudaMemcpy3DParms* copy) {
  return add_to_graph(__func__, made, graph, after, count, [&](Context& context) {
    return copy_node(context, target_of(copy, "pNodeParams"));
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* made, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, std::size_t count, void* to,
                                     const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return add_to_graph(__func__, made, graph, after, count,
                      [&](Context& context) { return copy_node(context, to, from, bytes, kind); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* made, cudaGraph_t graph,
                                           const cudaGraphNode_t* after, std::size_t count,
                                           const void* symbol, const void* from, std::size_t bytes,
                                           std::size_t offset, cudaMemcpyKind kind) {
  return add_to_graph(__func__, made, graph, after, count, [&](Context& context) {
    return copy_node(context, symbol_address(context, symbol, offset, bytes), from, bytes, kind);
  });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* made, cudaGraph_t graph,
                                             const cudaGraphNode_t* after, std::size_t count,
                                             void* to, const void* symbol, std::size_t bytes,
                                             std::size_t offset, cudaMemcpyKind kind) {
  return add_to_graph(__func__, made, graph, after, count, [&](Context& context) {
    return copy_node(context, to, symbol_address(context, symbol, offset, bytes), bytes, kind);
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* made, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, std::size_t count,
                                   const cudaMemsetParams* fill) {
  return add_to_graph(__func__, made, graph, after, count, [&](Context& context) {
    return fill_node(context, target_of(fill, "pNodeParams"));
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* made, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, std::size_t count,
                                 const cudaHostNodeParams* call) {
  return add_to_graph(__func__, made, graph, after, count, [&](Context& context) {
    return host_node(context, target_of(call, "pNodeParams"));
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* made, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, std::size_t count,
                                        cudaEvent_t event) {
  return add_to_graph(__func__, made, graph, after, count,
                      [&](Context& context) { return record_node(context, event); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* made, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, std::size_t count,
                                      cudaEvent_t event) {
  return add_to_graph(__func__, made, graph, after, count,
                      [&](Context& context) { return await_node(context, event); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* made, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, std::size_t count,
                                       cudaGraph_t child) {
  return add_to_graph(__func__, made, graph, after, count,
                      [&](Context& context) { return child_node(context, child); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* made, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, std::size_t count) {
  return add_to_graph(__func__, made, graph, after, count,
                      [&](Context& context) { return Node{task::Nothing{}, context.site}; });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* made, cudaGraph_t graph,
                                    const cudaGraphNode_t* after, std::size_t count,
                                    void* pointer) {
  return add_to_graph(__func__, made, graph, after, count,
                      [&](Context& context) { return free_node(context, pointer); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* made, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, std::size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return add_to_graph(__func__, made, graph, after, count, [&](Context& context) {
    cudaMemAllocNodeParams& memory = target_of(parameters, "nodeParams");
    return allocation_node(context, memory.poolProps, memory.bytesize, memory.dptr);
  });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* made, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* /*edges*/, std::size_t count,
                             cudaGraphNodeParams* parameters) {
  return add_to_graph(__func__, made, graph, after, count, [&](Context& context) {
    return any_node(context, target_of(parameters, "nodeParams"));
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
