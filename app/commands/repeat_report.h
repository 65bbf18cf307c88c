#pragma once

// What `trace` and `export` say about a call that is repeated.

#include "app/commands/report.h"
#include "subject/subject.h"

namespace dim3viz {

/// These two do nothing for a call that has one step.
void add_repeat(Json& report, const KernelRun& run);
void print_repeat(const KernelRun& run);

/// Adds what the volume view shows of a kernel's steps, if it shows any.
void add_result(Json& report, const Subject& subject);

}  // namespace dim3viz
