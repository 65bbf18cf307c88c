#pragma once

#include <set>

#include "views/timeline/row_layout.h"

namespace dim3viz::timeline {

/// What the legend has to explain.
struct Keys {
  std::set<Sort> sorts;
  bool ranges = false, waiting = false, events = false, outlines = false;
  bool arrows = false, dashed = false;
  std::size_t hidden_arrows = 0;
};

struct BarOptions {
  bool critical_path = true, clickable = true;
  std::vector<Box> taken;  ///< Labels keep out of these.
};

/// Draws a panel's rows with their spans. The number of primitives follows the size of the page.
void add_bars(Page& page, const std::shared_ptr<const Sight>& sight, const Panel& panel,
              const BarOptions& options, Keys& keys);

}  // namespace dim3viz::timeline
