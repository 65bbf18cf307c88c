#pragma once

// What the volume view's pictures share: their look, their axes and their legend.

#include "subject/subject.h"
#include "views/parts/box_axes.h"
#include "views/parts/legend.h"

namespace dim3viz {

struct Division;

/// For a subject with a kernel's result: how the launch that is drawn divides it.
const Division& division_of(const Subject& subject);

Ownership ownership_of(const Subject& subject);

/// The same by arithmetic alone, for a subject whose blocks are boxes.
Ownership box_ownership(const Subject& subject);

/// Room beside the picture, or under it on a narrow page.
Box take_inset(Page& page);

/// The whole volume under the subject's launch. It has no projection yet.
VolumePicture picture_of(const Subject& subject, const Style& style);

/// From voxels to the model's coordinates.
inline Bounds scaled(const Bounds& voxels, glm::dvec3 spacing) {
  return {voxels.low * spacing, voxels.high * spacing};
}

inline Bounds overlap(const Bounds& a, const Bounds& b) {
  return {max(a.low, b.low), min(a.high, b.high)};
}

inline bool has_room(const Bounds& bounds) { return all(lessThan(bounds.low, bounds.high)); }

/// `count` steps of `pitch` voxels from voxel `start`, titled `variable` and the axis.
std::array<BoxAxis, 3> axes_of(const VolumeLook& look, glm::dvec3 pitch, glm::dvec3 start,
                               Dim3 count, std::string_view variable);

/// By block, or by voxel if the blocks are not boxes in rows.
std::array<BoxAxis, 3> whole_axes(const VolumeLook& look);

/// Whether the selected block is shown beside the volume. It must be a box of voxels.
bool lifts_block(const Subject& subject, const VolumeLook& look);

/// The voxels of one block: the first box of them, if it has several.
Bounds block_bounds(const Ownership& owners, Dim3 block);

/// The radius of the halo that is drawn around the selected block.
Dim3 halo_of(const Subject& subject, const VolumeLook& look);

void fill_legend(Legend& legend, const Subject& subject, const VolumeLook& look);

}  // namespace dim3viz
