#include "runtime/graph.h"

#include <fmt/format.h>

#include "runtime/handles.h"

namespace dim3viz::runtime {

cudaGraphNodeType type_of(const Node& node) {
  // In the order of the variants.
  constexpr std::array of_work{cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy,
                               cudaGraphNodeTypeMemset};
  constexpr std::array of_task{
      cudaGraphNodeTypeEmpty,       cudaGraphNodeTypeCount,     cudaGraphNodeTypeHost,
      cudaGraphNodeTypeEventRecord, cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeMemAlloc,
      cudaGraphNodeTypeMemFree,     cudaGraphNodeTypeGraph,     cudaGraphNodeTypeConditional};
  static_assert(of_work.size() == std::variant_size_v<decltype(Work::job)> &&
                of_task.size() == std::variant_size_v<Task>);
  const auto* work = std::get_if<Work>(&node.task);
  return work != nullptr ? of_work[work->job.index()] : of_task[node.task.index()];
}

void set_task(Node& node, const Node& model) {
  node.task = model.task;
  node.site = model.site;
  node.copy = model.copy;
}

std::vector<cudaGraphNode_t> in_order(const Graph& graph) {
  std::map<cudaGraphNode_t, std::size_t> awaited;
  std::multimap<cudaGraphNode_t, cudaGraphNode_t> followers;
  std::set<cudaGraphNode_t> ready;
  for (const auto& [handle, node] : graph.nodes) {
    awaited[handle] = node.after.size();
    if (node.after.empty()) ready.insert(handle);
    for (cudaGraphNode_t earlier : node.after) followers.emplace(earlier, handle);
  }
  std::vector<cudaGraphNode_t> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (auto [edge, end] = followers.equal_range(order.back()); edge != end; ++edge) {
      if (--awaited[edge->second] == 0) ready.insert(edge->second);
    }
  }
  return order;
}

bool has_node(const Graph& graph, std::initializer_list<cudaGraphNodeType> types) {
  bool found = false;
  for_each_node(graph, [&](cudaGraphNode_t, const Node& node) {
    found = found || std::ranges::count(types, type_of(node)) > 0;
  });
  return found;
}

void check_copyable(const Graph& graph, std::string_view what) {
  if (!has_node(graph, {cudaGraphNodeTypeMemAlloc, cudaGraphNodeTypeMemFree,
                        cudaGraphNodeTypeConditional}))
    return;
  throw Failure{cudaErrorNotSupported,
                fmt::format("a graph with memory nodes or conditional nodes cannot be {}.", what),
                "Build a second graph instead."};
}

Graph clone_of(const Graph& graph) {
  Graph clone{.handle = fresh_handle<cudaGraph_t>(), .objects = graph.objects};
  std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
  for (const auto& [handle, node] : graph.nodes) twins[handle] = fresh_handle<cudaGraphNode_t>();
  for (const auto& [handle, node] : graph.nodes) {
    Node& twin = clone.nodes[twins[handle]] = node;
    twin.original = handle;
    for (cudaGraphNode_t& earlier : twin.after) earlier = twins[earlier];
    for (Graph& body : twin.bodies) body = clone_of(body);
  }
  return clone;
}

void Graphs::publish(Graph& graph) {
  known_[graph.handle] = &graph;
  for (auto& [handle, node] : graph.nodes) {
    homes_[handle] = &graph;
    for (Graph& body : node.bodies) publish(body);
  }
}

void Graphs::withdraw(const Graph& graph) {
  known_.erase(graph.handle);
  for (const auto& [handle, node] : graph.nodes) {
    homes_.erase(handle);
    for (const Graph& body : node.bodies) withdraw(body);
  }
}

Graph& Graphs::add(Graph graph) {
  Graph& kept = owned_[graph.handle];
  kept = std::move(graph);
  publish(kept);
  return kept;
}

Graph Graphs::remove(cudaGraph_t handle) {
  const Graph& found = graph(handle);
  if (!owned_.contains(handle)) {
    throw Failure{cudaErrorInvalidValue, "its graph belongs to a node of another graph.",
                  "Leave it to be destroyed with that graph."};
  }
  withdraw(found);
  return std::move(owned_.extract(handle).mapped());
}

Graph& Graphs::graph(cudaGraph_t handle) {
  return *held_by(known_, handle, cudaErrorInvalidValue, "graph",
                  "cudaGraphCreate or cudaStreamEndCapture");
}

Graph& Graphs::graph_of(cudaGraphNode_t handle) {
  return *held_by(homes_, handle, cudaErrorInvalidValue, "node", "a call such as cudaGraphAddNode");
}

cudaGraphNode_t Graphs::add_node(Graph& graph, Node node) {
  check_nodes(graph, node.after);
  if (std::set(node.after.begin(), node.after.end()).size() != node.after.size()) {
    throw Failure{cudaErrorInvalidValue, "it names a dependency twice.",
                  "List each node only once."};
  }
  auto* const handle = fresh_handle<cudaGraphNode_t>();
  Node& kept = graph.nodes[handle] = std::move(node);
  homes_[handle] = &graph;
  for (Graph& body : kept.bodies) publish(body);
  return handle;
}

void Graphs::remove_node(cudaGraphNode_t handle) {
  Graph& graph = graph_of(handle);
  replace_bodies(graph.nodes.at(handle), {});
  graph.nodes.erase(handle);
  homes_.erase(handle);
  for (auto& [other, node] : graph.nodes) std::erase(node.after, handle);
}

void Graphs::replace_bodies(Node& node, std::vector<Graph> bodies) {
  for (const Graph& body : node.bodies) withdraw(body);
  node.bodies = std::move(bodies);
  for (Graph& body : node.bodies) publish(body);
}

void check_nodes(const Graph& graph, std::span<const cudaGraphNode_t> nodes) {
  for (cudaGraphNode_t node : nodes) {
    if (graph.nodes.contains(node)) continue;
    throw Failure{cudaErrorInvalidValue, "it names a node that is not in this graph.",
                  "Add a node to the graph before others depend on it."};
  }
}

std::span<const cudaGraphNode_t> nodes_at(const cudaGraphNode_t* first, std::size_t count) {
  if (first != nullptr || count == 0) return {first, count};
  throw Failure{cudaErrorInvalidValue, "its list of nodes is a null pointer.",
                "Give it an array of nodes, or a count of 0."};
}

}  // namespace dim3viz::runtime
