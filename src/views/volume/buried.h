#pragma once

// Keeps the voxels that callouts point at in sight.

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// In the order of the callouts. A thread stands for the first voxel that it takes.
std::vector<Dim3> callout_voxels(const Subject& subject);

/// The corner of the volume that must go for all these voxels to show. Empty if none is hidden.
std::optional<Bounds> notch_for(const VolumePicture& picture, const std::vector<Dim3>& voxels);

/// Puts back a little of the data behind each of the voxels that the hole or the cut has taken
/// away.
void add_lost_voxels(Page& page, const VolumePicture& picture, const std::vector<Dim3>& voxels,
                     const Box& area);

}  // namespace dim3viz
