#pragma once

// A library such as Thrust allocates and frees scratch memory within one call. When that line runs
// again it gets the same address, so that its launches can be recognised as repeats.

#include "runtime/allocations.h"

namespace dim3viz::runtime {

/// For an allocation that is being freed. True if its region is to stay for now.
bool keep_scratch(Context& context, const Allocation& allocation);

/// That region, cleared, if the call that is being answered asks for the same again.
std::optional<unsigned> reuse_scratch(Context& context, const recorded::Buffer& buffer);

/// Frees it before a kernel from any other line runs, so that a late use is still caught.
void drop_scratch(Context& context, const recorded::Place& launch);

}  // namespace dim3viz::runtime
