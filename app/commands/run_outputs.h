#pragma once

// The files that `run` and `capture` write. An empty name stands for one that is not wanted.

#include "app/commands/report.h"

namespace dim3viz {

/// A long run must not end in a name that cannot be written.
void check_run_outputs(const std::string& report, const std::string& record);

void write_run_report(const std::string& path, const Json& report);

}  // namespace dim3viz
