#pragma once

// The modelled times in the report of `run`.

#include "app/commands/report.h"
#include "recording/recording.h"

namespace dim3viz {

/// For each of the recording's events, its launch's span in `modelled`, or null.
std::vector<const timed::Span*> modelled_launches(const Recording& recording);

Json json_modelled_launch(const Activity& activity, const timed::Span& span);

/// Null if the recording has no modelled times.
Json json_modelled_run(const Recording& recording);

/// A few lines, each of which sums up the launches of one kernel from one line.
std::string modelled_times_text(const Recording& recording);

}  // namespace dim3viz
