#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// Writes on the slices, blocks and threads in `area` that are large enough. Returns the legend's
/// note on what the threads' numbers are.
std::string add_flat_labels(Page& page, const Subject& subject, const Lattice& lattice,
                            const Box& area);

/// Names only the slices and blocks. A name that its block's heading is too low for goes on the
/// threads.
void add_block_names(Page& page, const Launch& launch, const Lattice& lattice, const Box& area);

}  // namespace dim3viz
