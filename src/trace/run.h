#pragma once

#include "trace/sampling.h"
#include "trace/trace.h"

namespace dim3viz {

/// Runs the blocks on `trace.state`, and fills in the rest of `trace`.
///
/// Several workers each take a stretch of the list. If it turns out that none wrote what another
/// touched, the result is the one that a single worker gets. If not, or if a block could not
/// finish, this returns false, and the state is spoilt.
bool run_blocks(const sim::Program& program, const TraceOptions& options, const BlockList& blocks,
                unsigned workers, Trace& trace, Progress& progress);

}  // namespace dim3viz
