// The calls that change what a node does, in a graph or in its executable form.

#include "runtime/context.h"
#include "runtime/executable.h"
#include "runtime/graph_update.h"
#include "runtime/node_parameters.h"

namespace dim3viz::runtime {
namespace {

cudaError_t change_node(const char* call, std::optional<cudaGraphExec_t> executable,
                        cudaGraphNode_t handle, const std::function<Node(Context&)>& describe) {
  return answer(call, [&](Context& context) {
    auto& graphs = context.part<Graphs>();
    Node& node =
        executable ? node_in(executable_of(context, *executable), handle) : graphs.node(handle);
    Node changed = describe(context);
    check_node_type(node, type_of(changed));
    if (executable) return update_node(node, changed);
    set_task(node, changed);
    graphs.replace_bodies(node, std::move(changed.bodies));
  });
}

Node changed_node(Context& context, cudaGraphNodeParams* parameters) {
  const cudaGraphNodeType type = target_of(parameters, "nodeParams").type;
  if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree ||
      type == cudaGraphNodeTypeConditional) {
    throw Failure{cudaErrorNotSupported, "a memory node or a conditional node cannot be changed.",
                  "Build a new graph."};
  }
  return any_node(context, *parameters);
}

}  // namespace

extern "C" {

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* kernel) {
  return change_node(__func__, std::nullopt, node, [&](Context& context) {
    return kernel_node(context, target_of(kernel, "pNodeParams"));
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* kernel) {
  return change_node(__func__, executable, node, [&](Context& context) {
    return kernel_node(context, target_of(kernel, "pNodeParams"));
  });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
  return change_node(__func__, std::nullopt, node, [&](Context& context) {
    return copy_node(context, target_of(copy, "pNodeParams"));
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
  return change_node(__func__, executable, node, [&](Context& context) {
    return copy_node(context, target_of(copy, "pNodeParams"));
  });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           std::size_t bytes, cudaMemcpyKind kind) {
  return change_node(__func__, std::nullopt, node,
                     [&](Context& context) { return copy_node(context, to, from, bytes, kind); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, std::size_t bytes,
                                               cudaMemcpyKind kind) {
  return change_node(__func__, executable, node,
                     [&](Context& context) { return copy_node(context, to, from, bytes, kind); });
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* from, std::size_t bytes,
                                                 std::size_t offset, cudaMemcpyKind kind) {
  return change_node(__func__, std::nullopt, node, [&](Context& context) {
    return copy_node(context, symbol_address(context, symbol, offset, bytes), from, bytes, kind);
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable,
                                                     cudaGraphNode_t node, const void* symbol,
                                                     const void* from, std::size_t bytes,
                                                     std::size_t offset, cudaMemcpyKind kind) {
  return change_node(__func__, executable, node, [&](Context& context) {
    return copy_node(context, symbol_address(context, symbol, offset, bytes), from, bytes, kind);
  });
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                   const void* symbol, std::size_t bytes,
                                                   std::size_t offset, cudaMemcpyKind kind) {
  return change_node(__func__, std::nullopt, node, [&](Context& context) {
    return copy_node(context, to, symbol_address(context, symbol, offset, bytes), bytes, kind);
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                       cudaGraphNode_t node, void* to,
                                                       const void* symbol, std::size_t bytes,
                                                       std::size_t offset, cudaMemcpyKind kind) {
  return change_node(__func__, executable, node, [&](Context& context) {
    return copy_node(context, to, symbol_address(context, symbol, offset, bytes), bytes, kind);
  });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
  return change_node(__func__, std::nullopt, node, [&](Context& context) {
    return fill_node(context, target_of(fill, "pNodeParams"));
  });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* fill) {
  return change_node(__func__, executable, node, [&](Context& context) {
    return fill_node(context, target_of(fill, "pNodeParams"));
  });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* call) {
  return change_node(__func__, std::nullopt, node, [&](Context& context) {
    return host_node(context, target_of(call, "pNodeParams"));
  });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* call) {
  return change_node(__func__, executable, node, [&](Context& context) {
    return host_node(context, target_of(call, "pNodeParams"));
  });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return change_node(__func__, std::nullopt, node,
                     [&](Context& context) { return record_node(context, event); });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return change_node(__func__, executable, node,
                     [&](Context& context) { return record_node(context, event); });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return change_node(__func__, std::nullopt, node,
                     [&](Context& context) { return await_node(context, event); });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return change_node(__func__, executable, node,
                     [&](Context& context) { return await_node(context, event); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return change_node(__func__, executable, node,
                     [&](Context& context) { return child_node(context, child); });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return change_node(__func__, std::nullopt, node,
                     [&](Context& context) { return changed_node(context, parameters); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return change_node(__func__, executable, node,
                     [&](Context& context) { return changed_node(context, parameters); });
}

}  // extern "C"
}  // namespace dim3viz::runtime
