#pragma once

// Gives an executable graph the parameters of another graph of the same shape.

#include "runtime/graph.h"

namespace dim3viz::runtime {

/// It changes nothing unless it succeeds.
cudaGraphExecUpdateResultInfo update_graph(Graph& graph, const Graph& model);

/// Likewise for one node and its bodies. Throws Failure.
void update_node(Node& node, const Node& model);

}  // namespace dim3viz::runtime
