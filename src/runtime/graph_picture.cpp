// Writes a graph in Graphviz's language.

#include <fmt/format.h>

#include <fstream>

#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/graph.h"

namespace dim3viz::runtime {
namespace {

std::string label_of_node(const Node& node) {
  constexpr std::array<std::string_view, cudaGraphNodeTypeCount> types{
      "KERNEL",       "MEMCPY", "MEMSET", "HOST",      "GRAPH",    "EMPTY", "EVENT_WAIT",
      "EVENT_RECORD", "",       "",       "MEM_ALLOC", "MEM_FREE", "",      "CONDITIONAL"};
  const cudaGraphNodeType type = type_of(node);
  return fmt::format(
      "{}\nline {}",
      type == cudaGraphNodeTypeKernel
          ? std::get<KernelWork>(std::get<Work>(node.task).job).kernel->described.name
          : types[type],
      node.site.place.line);
}

void write_dot(std::ostream& out, const Graph& graph) {
  out << fmt::format("subgraph cluster_{} {{\n", address_of(graph.handle));
  for (const auto& [handle, node] : graph.nodes) {
    out << fmt::format("{} [label={:?}];\n", address_of(handle), label_of_node(node));
    for (cudaGraphNode_t earlier : node.after)
      out << fmt::format("{} -> {};\n", address_of(earlier), address_of(handle));
    for (const Graph& body : node.bodies) write_dot(out, body);
  }
  out << "}\n";
}

}  // namespace

extern "C" cudaError_t cudaGraphDebugDotPrint(cudaGraph_t handle, const char* path,
                                              unsigned /*flags*/) {
  return answer(__func__, [&](Context& context) {
    const Graph& graph = context.part<Graphs>().graph(handle);
    std::ofstream out(&target_of(path, "path"));
    out << "digraph dot {\n";
    write_dot(out, graph);
    if (out << "}\n" << std::flush) return;
    throw Failure{cudaErrorOperatingSystem, fmt::format("it cannot write {}.", path),
                  "Give it a file in a folder that exists."};
  });
}

}  // namespace dim3viz::runtime
