#pragma once

// What `run` says of a program.

#include "app/commands/report.h"
#include "recording/recording.h"

namespace dim3viz {

/// The most severe first, and otherwise as they showed.
std::vector<recorded::Remark> remarks_by_severity(const Recording& recording);

/// That of `run` itself.
int run_status(const Recording& recording);

/// `real_gpu` is a sentence on the run on a real GPU, or empty.
void print_run_report(const Recording& recording, const std::string& real_gpu);

Json json_run_report(const Recording& recording);

}  // namespace dim3viz
