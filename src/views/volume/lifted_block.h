#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// The selected block and its halo, magnified in `area`, with a line to the hole that it leaves in
/// `whole`.
void add_lifted_block(Page& page, const Subject& subject, const VolumePicture& whole,
                      const Box& whole_area, const Box& area);

/// A ring on the voxel that is explained, and a dot on each of its inputs `within` these voxels.
void mark_explained(Page& page, const Explanation& told, const VolumeLook& look,
                    const Bounds& within, const Box& area);

}  // namespace dim3viz
