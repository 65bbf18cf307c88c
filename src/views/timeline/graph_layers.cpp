#include "views/timeline/graph_layers.h"

#include <algorithm>
#include <numeric>

namespace dim3viz::timeline {
namespace {

using Stop = GraphLayers::Stop;

/// Puts each stop near the middle of those that lead to it.
void untangle(std::vector<Stop>& layer, std::vector<Stop>* next) {
  std::vector<std::pair<double, std::size_t>> order;
  for (const Stop& stop : layer) {
    const auto sum = std::reduce(stop.sources.begin(), stop.sources.end());
    order.emplace_back(static_cast<double>(sum) /
                           static_cast<double>(std::max<std::size_t>(1, stop.sources.size())),
                       order.size());
  }
  std::ranges::sort(order);
  std::vector<Stop> sorted;
  std::vector<std::size_t> moved_to(layer.size());
  for (const auto& [middle, place] : order) {
    moved_to[place] = sorted.size();
    sorted.push_back(std::move(layer[place]));
  }
  layer = std::move(sorted);
  if (next == nullptr) return;
  for (Stop& stop : *next) {
    for (std::size_t& source : stop.sources) source = moved_to[source];
  }
}

}  // namespace

std::size_t GraphLayers::widest() const {
  std::size_t most = 0;
  for (const auto& layer : layers) most = std::max(most, layer.size());
  return most;
}

GraphLayers layers_of(const charted::GraphRun& graph, std::uint32_t first, std::uint32_t count) {
  std::vector<charted::GraphRun::Edge> edges;
  for (std::uint32_t from = first; from < first + count; ++from) {
    for (auto edge = std::ranges::lower_bound(graph.edges, std::pair(from, from));
         edge != graph.edges.end() && edge->first == from && edge->second < first + count; ++edge)
      edges.emplace_back(from - first, edge->second - first);
  }
  std::vector<std::size_t> depths(count);
  for (const auto& [from, to] : edges) depths[to] = std::max(depths[to], depths[from] + 1);

  GraphLayers result;
  auto& layers = result.layers;
  layers.resize(std::ranges::max(depths) + 1);
  // For each node, its own stop and then one in each layer that its long edges pass through.
  std::vector<std::vector<std::size_t>> trails(count);
  for (std::uint32_t node = 0; node < count; ++node) {
    trails[node] = {layers[depths[node]].size()};
    layers[depths[node]].push_back({first + node});
  }
  for (const auto& [from, to] : edges) {
    std::vector<std::size_t>& trail = trails[from];
    while (depths[from] + trail.size() < depths[to]) {
      std::vector<Stop>& layer = layers[depths[from] + trail.size()];
      layer.push_back({.sources = {trail.back()}});
      trail.push_back(layer.size() - 1);
    }
    layers[depths[to]][trails[to].front()].sources.push_back(trail[depths[to] - depths[from] - 1]);
  }
  for (std::size_t i = 1; i < layers.size(); ++i)
    untangle(layers[i], i + 1 < layers.size() ? &layers[i + 1] : nullptr);
  return result;
}

}  // namespace dim3viz::timeline
