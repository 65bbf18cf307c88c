#pragma once

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// The voxel that the three slices pass through.
Dim3 slice_voxel(const Subject& subject);

/// Three slices through that voxel, and its value and thread, in what is left of the page.
Viewport add_slices(Page& page, const Subject& subject, VolumePicture picture);

/// For a point over one of a figure's slices, the axis that the slice is square to.
std::optional<int> slice_axis_at(const Figure& figure, glm::vec2 point);

}  // namespace dim3viz
