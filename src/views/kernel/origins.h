#pragma once

// What a figure owes its reader about the run behind it.

#include "subject/kernel_run.h"
#include "views/parts/page.h"

namespace dim3viz {

/// "Given: launch, n · From the file: x · Guessed: size of y · main did not run". Long lists are
/// cut to suit small print on this page.
std::string origins_text(const Page& page, const KernelRun& run, const KernelPass& pass);

/// Along the top, if only a sample of the blocks ran.
void add_sample_warning(Page& page, const KernelRun& run);

}  // namespace dim3viz
