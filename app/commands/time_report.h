#pragma once

// What the commands say of where a program's time went.

#include <optional>

#include "app/commands/report.h"
#include "recording/activity.h"

namespace dim3viz {

/// To the nanosecond, since sums and differences have digits that nothing has measured.
Json json_microseconds(double time);

Json json_launch_shape(const Launch& launch);

/// Null if there is no activity.
Json json_times(const std::optional<Activity>& activity);

/// Whether it is modelled or measured, how busy the GPU was, the kernels that took most of the
/// time, and the activity's notes. The lines are safe for a terminal.
std::vector<std::string> time_lines(const Activity& activity);

/// A table of each kernel's modelled time beside its measured time.
std::vector<std::string> time_comparison_lines(const Activity& modelled, const Activity& measured);

}  // namespace dim3viz
