#pragma once

#include "volume/volume.h"

namespace dim3viz {

/// The 3D Shepp-Logan head phantom, with the raised contrast that Toft gave the 2D one.
Volume shepp_logan_phantom(Dim3 size);

/// The magnitude of hydrogen's 3d(z²) wave function, scaled to a peak of 1. `type` is `float32`
/// or `uint16`.
Volume hydrogen_orbital(Dim3 size, VoxelType type = VoxelType::float32);

}  // namespace dim3viz
