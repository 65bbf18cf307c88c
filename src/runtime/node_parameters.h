#pragma once

// Turns the API's descriptions of nodes into nodes. All of these throw Failure.

#include "runtime/graph.h"

namespace dim3viz::runtime {

Node kernel_node(Context& context, const cudaKernelNodeParams& kernel);
Node copy_node(Context& context, const cudaMemcpy3DParms& copy);
Node copy_node(Context& context, void* to, const void* from, std::size_t bytes,
               cudaMemcpyKind kind);
Node fill_node(Context& context, const cudaMemsetParams& fill);
Node host_node(Context& context, const cudaHostNodeParams& call);
Node child_node(Context& context, cudaGraph_t child);
Node record_node(Context& context, cudaEvent_t event);
Node await_node(Context& context, cudaEvent_t event);
Node free_node(Context& context, const void* pointer);

/// Gives the memory's address in `address`.
Node allocation_node(Context& context, const cudaMemPoolProps& pool, std::size_t bytes,
                     void*& address);

/// A node of any type. It fills in the results that `parameters` has room for.
Node any_node(Context& context, cudaGraphNodeParams& parameters);

/// Unless the node is of this type.
void check_node_type(const Node& node, cudaGraphNodeType type);

/// How a launch, a copy or a memset would be described. The first points into the node.
cudaKernelNodeParams kernel_parameters(Node& node);
cudaMemcpy3DParms copy_parameters(const Node& node);
cudaMemsetParams fill_parameters(const Node& node);

}  // namespace dim3viz::runtime
