#pragma once

// A graph's nodes in layers, so that each edge leads from one layer to the next.

#include "timing/chronicle.h"

namespace dim3viz::timeline {

struct GraphLayers {
  /// A node, or a place where a long edge passes through a layer.
  struct Stop {
    std::uint32_t node = timed::none;  ///< Of `GraphRun::nodes`.
    std::vector<std::size_t> sources;  ///< The stops of the layer before that lead to it.
  };

  std::vector<std::vector<Stop>> layers;  ///< Each is in an order in which few edges cross.

  std::size_t widest() const;
};

/// Of `count` nodes from `first` on, and the edges among them.
GraphLayers layers_of(const charted::GraphRun& graph, std::uint32_t first, std::uint32_t count);

}  // namespace dim3viz::timeline
