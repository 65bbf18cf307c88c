#pragma once

#include "runtime/graph.h"

namespace dim3viz::runtime {

/// What a `cudaGraphExec_t` stands for.
struct Executable {
  Graph graph;
  unsigned long long flags = 0;
  Clock last_launch;  ///< The next one waits for it, even in another stream.
};

// These throw Failure.

Executable& executable_of(Context& context, cudaGraphExec_t handle);

/// Its copy of a node of the graph that it was made from.
Node& node_in(Executable& executable, cudaGraphNode_t handle);

}  // namespace dim3viz::runtime
