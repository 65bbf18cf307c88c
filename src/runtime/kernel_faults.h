#pragma once

// What a kernel's faults mean for the program that launched it.

#include "runtime/work.h"
#include "trace/trace.h"

namespace dim3viz::runtime {

/// Reports each with the host's names and lines, and sets the error that a GPU would return.
void report_faults(Context& context, const Site& site, const KernelWork& work,
                   const std::vector<sim::Fault>& faults, const Trace& trace);

}  // namespace dim3viz::runtime
