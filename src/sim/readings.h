#pragma once

// Bulk stores and `wgmma` read shared memory in the background. Here they read it at once, and it
// must be unchanged when they are waited for.

#include "sim/warp.h"

namespace dim3viz::sim {

Copies& copies_of(Warp& warp);

/// Adds it to its lane's open group.
void start_reading(Warp& warp, Copies::Readings& readings, Copies::Reading reading);

void commit_readings(Copies::Readings& readings, Mask lanes);

/// For all but the lanes' latest `spared` groups. With `only_reads`, their stores may go on.
void wait_for_readings(Warp& warp, Copies::Readings& readings, Mask lanes, std::uint64_t spared,
                       bool only_reads);

/// For a warp that has ended.
void check_readings_are_over(Warp& warp);

}  // namespace dim3viz::sim
