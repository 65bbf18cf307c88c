#pragma once

// A volume stands as its file says. Its own axes stay the model's, and the camera turns instead.

#include "subject/loaded_volume.h"
#include "views/parts/box_axes.h"
#include "views/parts/framing.h"

namespace dim3viz {

/// `frame`, for a model whose axes are the columns of `axes`. The stage and the result are in the
/// model's coordinates.
Viewport frame_turned(Camera camera, const Stage& stage, const glm::dmat3& axes);

/// The voxels that the clip box and the camera's cut leave.
Bounds voxels_shown(const Scene& scene, const LoadedVolume& volume);

/// The letter for a direction in the model of an oriented volume: R, L, A, P, S or I.
std::string anatomical_letter(const LoadedVolume& volume, glm::dvec3 direction);

/// Arrows to the subject's right, front and top, in the top left corner of `area`.
void add_compass(Page& page, const LoadedVolume& volume, const Projection& projection,
                 const Box& area);

}  // namespace dim3viz
