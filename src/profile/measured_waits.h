#pragma once

// What waited for what, as far as a measurement shows it.

#include <span>

#include "profile/activity_builder.h"

namespace dim3viz::profiled {

/// For a process and a stream's number, what that stream's spans have as their track.
using StreamTracks = std::map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t>;

/// The stated waits, and those of calls whose names say that they wait. Such a call is taken to
/// have waited for earlier work that ended while it lasted, unless it waits for one stream and
/// there is a doubt which. There is one correlation for each of the activity's spans.
std::vector<timed::Wait> find_waits(const Activity& activity,
                                    std::span<const Correlation> correlations,
                                    const StreamTracks& streams,
                                    std::span<const StatedWait> stated);

}  // namespace dim3viz::profiled
