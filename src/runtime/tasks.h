#pragma once

// Does what a stream or a graph holds. Afterwards `position` comes after all of it.

#include "runtime/graph.h"

namespace dim3viz::runtime {

void run_node(Context& context, const Node& node, Position& position);

/// Nodes that no edges order get turns that do not include each other.
void run_graph(Context& context, const Graph& graph, Position& position);

void call_host(Context& context, const Site& site, Position& position, HostFunction function);

/// Throws a Failure if it is not.
void check_host_function(bool is_given);

}  // namespace dim3viz::runtime
