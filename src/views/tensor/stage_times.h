#pragma once

// When a pipeline's tiles are copied and used, if each copy and each step takes a set time.

#include "views/tensor/tensor_view.h"

namespace dim3viz {

struct StageTimes {
  struct Tile {
    unsigned stage = 0;
    unsigned issued = 0, landed = 0, begun = 0, done = 0;  ///< In cycles.
  };

  Staging staging;
  std::vector<Tile> tiles;  ///< The first few. A step that reads no new tile has no copy.
  unsigned stages = 0;
  double busy = 0;  ///< The share of the time that the maths runs, once the pipeline has filled.
};

/// Nothing for a kernel that reads no asynchronous copy.
std::optional<StageTimes> stage_times_of(const TensorCase& shown);

}  // namespace dim3viz
