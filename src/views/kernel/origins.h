#pragma once

// What a figure owes its reader about the run behind it.

#include "subject/kernel_run.h"
#include "views/parts/page.h"

namespace dim3viz {

/// "Given: launch, n · From the file: x · Guessed: size of y · main did not run".
std::string all_origins(const KernelRun& run, unsigned pass);

/// Only what is guessed or recorded, and no wider than `most`: "Guessed: y · main did not run".
std::string brief_origins(const KernelRun& run, unsigned pass, Font font, float most);

/// Along the top, if only a sample of the blocks ran.
void add_sample_warning(Page& page, const KernelRun& run);

}  // namespace dim3viz
