// Post-dominators by Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm", on the
// reversed graph of one function's steps.

#include <ranges>

#include "sim/decoder.h"

namespace dim3viz::sim {
namespace {

using Graph = std::vector<std::vector<unsigned>>;

/// The last node is the function's end. Threads that abort never get there, so nobody waits for
/// them.
Graph successors(std::span<const Step> steps, unsigned start, const Program& program) {
  const auto end = static_cast<unsigned>(steps.size());
  Graph graph(end + 1);
  for (unsigned i = 0; i < end; ++i) {
    const Step& step = steps[i];
    if (step.flow == Flow::leave || step.flow == Flow::exit) {
      graph[i] = {end};
    } else if (step.flow == Flow::table) {
      for (const unsigned target : program.tables[step.target]) graph[i].push_back(target - start);
    } else if (step.flow == Flow::branch) {
      graph[i] = {step.target - start};
      if (step.guarded) graph[i].push_back(i + 1);
    } else if (step.flow != Flow::abort) {
      graph[i] = {i + 1};
    }
  }
  return graph;
}

/// The nodes that can reach the end, in post-order of a search back from it.
std::vector<unsigned> backward_order(const Graph& graph) {
  Graph unvisited(graph.size());
  for (unsigned from = 0; from < graph.size(); ++from) {
    for (const unsigned to : graph[from]) unvisited[to].push_back(from);
  }
  std::vector<unsigned> order, stack{static_cast<unsigned>(graph.size() - 1)};
  std::vector<bool> seen(graph.size());
  while (!stack.empty()) {
    auto& edges = unvisited[stack.back()];
    if (edges.empty()) {
      order.push_back(stack.back());
      stack.pop_back();
      continue;
    }
    const unsigned node = edges.back();
    edges.pop_back();
    if (!seen[node]) stack.push_back(node);
    seen[node] = true;
  }
  return order;
}

std::vector<unsigned> post_dominators(const Graph& graph) {
  const std::vector<unsigned> order = backward_order(graph);
  std::vector<unsigned> rank(graph.size()), dominator(graph.size(), nowhere);
  for (unsigned i = 0; i < order.size(); ++i) rank[order[i]] = i;
  dominator.back() = order.back();
  const auto common = [&](unsigned a, unsigned b) {
    while (a != b) {
      unsigned& lower = rank[a] < rank[b] ? a : b;
      lower = dominator[lower];
    }
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const unsigned node : order | std::views::reverse | std::views::drop(1)) {
      unsigned best = nowhere;
      for (const unsigned next : graph[node]) {
        if (dominator[next] != nowhere) best = best == nowhere ? next : common(best, next);
      }
      changed |= std::exchange(dominator[node], best) != best;
    }
  }
  return dominator;
}

}  // namespace

void find_joins(std::span<Step> steps, unsigned start, const Program& program) {
  const std::vector<unsigned> dominator = post_dominators(successors(steps, start, program));
  for (unsigned i = 0; i < steps.size(); ++i) {
    if (dominator[i] < steps.size()) steps[i].join = start + dominator[i];
  }
}

}  // namespace dim3viz::sim
