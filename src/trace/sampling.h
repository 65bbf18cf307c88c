#pragma once

// Which blocks stand for a launch that is too large to run.

#include <vector>

#include "launch/launch.h"

namespace dim3viz {

/// In the grid's order: the first two, the middle and the last two blocks along each axis, and the
/// selected one. If those are more than `most`, only the first, the last and the selected.
std::vector<Dim3> blocks_to_sample(Dim3 grid, Dim3 selected, std::uint64_t most);

/// The grid's first few blocks, and at most `most`, for a kernel whose blocks wait for earlier
/// ones.
std::vector<Dim3> leading_blocks(Dim3 grid, std::uint64_t most);

/// The first, the last and the middle block, and then up to `more` that are spread evenly over the
/// grid, however few of them are taken. None comes twice.
std::vector<Dim3> scattered_blocks(Dim3 grid, unsigned more);

/// About `count` blocks that are typical of the grid, in its order. Empty if it has no more.
std::vector<Dim3> even_sample(Dim3 grid, unsigned count);

}  // namespace dim3viz
