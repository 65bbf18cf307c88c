#pragma once

// A block's threads as cells, each with its value of one variable.

#include "launch/launch.h"
#include "views/parts/page.h"

namespace dim3viz {

struct ThreadCell {
  std::string text = "not in scope";
  bool has_value = false, is_fresh = false;
  std::optional<Colour> colour;
  std::optional<double> number;  ///< If it may be rounded.
};

struct ThreadCells {
  std::string name;
  Launch launch;
  Dim3 block{0};
  std::size_t letters = 1;  ///< That a cell should have room for.
  std::vector<ThreadCell> all;
  std::optional<unsigned> selected;
};

/// Fills what remains of the page. If the values of the whole block do not fit, it shows the block
/// in colours, and under it the values of the selected thread's warp.
void add_thread_cells(Page& page, const ThreadCells& cells);

}  // namespace dim3viz
