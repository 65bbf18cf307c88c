#include "runtime/graph_update.h"

namespace dim3viz::runtime {
namespace {

std::vector<cudaGraphNode_t> last_nodes(const Graph& graph) {
  std::set<cudaGraphNode_t> last;
  for (const auto& [handle, node] : graph.nodes) last.insert(handle);
  for (const auto& [handle, node] : graph.nodes) {
    for (cudaGraphNode_t earlier : node.after) last.erase(earlier);
  }
  return {last.begin(), last.end()};
}

/// Pairs nodes as the driver does: the last ones in the order that they were added, and then the
/// dependencies of each pair in their order.
class Pairing {
 public:
  cudaGraphExecUpdateResultInfo outcome{cudaGraphExecUpdateSuccess};

  bool pair(Graph& graph, const Graph& model) {
    if (graph.nodes.size() != model.nodes.size()) return differ(nullptr);
    graphs_.emplace_back(&graph, &model);
    std::map<cudaGraphNode_t, cudaGraphNode_t> partners;
    std::vector<cudaGraphNode_t> next;
    const auto pair_lists = [&](const auto& ours, const auto& theirs) {
      return std::ranges::equal(ours, theirs, [&](cudaGraphNode_t our, cudaGraphNode_t their) {
        const auto [entry, is_new] = partners.emplace(their, our);
        if (is_new) next.push_back(their);
        return entry->second == our;
      });
    };
    const std::vector<cudaGraphNode_t> last = last_nodes(model);
    if (!pair_lists(last_nodes(graph), last)) return differ(last.empty() ? nullptr : last.back());
    while (!next.empty()) {
      auto* const handle = next.back();
      next.pop_back();
      Node& ours = graph.nodes.at(partners[handle]);
      const Node& theirs = model.nodes.at(handle);
      if (type_of(ours) != type_of(theirs))
        return differ(handle, cudaGraphExecUpdateErrorNodeTypeChanged);
      if (!pair_lists(ours.after, theirs.after)) return differ(handle);
      if (!pair(ours, theirs)) return false;
    }
    return partners.size() == model.nodes.size() || differ(nullptr);
  }

  bool pair(Node& node, const Node& model) {
    if (node.bodies.size() != model.bodies.size()) return differ(nullptr);
    nodes_.emplace_back(&node, &model);
    for (std::size_t body = 0; body < node.bodies.size(); ++body) {
      if (!pair(node.bodies[body], model.bodies[body])) return false;
    }
    return true;
  }

  void apply() const {
    for (const auto& [node, model] : nodes_) set_task(*node, *model);
    for (const auto& [graph, model] : graphs_) {
      graph->conditions = model->conditions;
      graph->objects = model->objects;
    }
  }

 private:
  bool differ(cudaGraphNode_t node,
              cudaGraphExecUpdateResult how = cudaGraphExecUpdateErrorTopologyChanged) {
    outcome = {how, node};
    return false;
  }

  std::vector<std::pair<Node*, const Node*>> nodes_;
  std::vector<std::pair<Graph*, const Graph*>> graphs_;
};

}  // namespace

cudaGraphExecUpdateResultInfo update_graph(Graph& graph, const Graph& model) {
  Pairing pairing;
  if (pairing.pair(graph, model)) pairing.apply();
  return pairing.outcome;
}

void update_node(Node& node, const Node& model) {
  Pairing pairing;
  if (pairing.pair(node, model)) return pairing.apply();
  throw Failure{cudaErrorInvalidValue, "the new child graph has another shape than the old one.",
                "Give it the same nodes and edges, added in the same order."};
}

}  // namespace dim3viz::runtime
