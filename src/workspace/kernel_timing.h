#pragma once

#include "base/progress.h"
#include "subject/questions.h"

namespace dim3viz {

/// Repeats a run on the GPU, in child processes. Throws std::runtime_error if there is none.
std::shared_ptr<const KernelTiming> time_kernels(const TimingQuestion& question,
                                                 Progress& progress);

}  // namespace dim3viz
