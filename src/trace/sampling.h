#pragma once

#include "trace/trace.h"

namespace dim3viz {

/// The blocks to run, in the grid's order, or none if all of them are to run.
///
/// A launch of more than 2^20 threads or `most_blocks` is sampled, unless `all_blocks` is set. The
/// sample has the first two, the middle and the last two blocks along each axis, and the selected
/// one. If that is still more than `most_blocks`, it has only the first, the last and the selected.
/// Throws std::invalid_argument if all blocks would be more than 2^31 threads.
std::vector<Dim3> blocks_to_sample(const TraceOptions& options);

}  // namespace dim3viz
