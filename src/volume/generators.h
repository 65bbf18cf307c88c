#pragma once

#include "volume/volume.h"

namespace dim3viz {

/// The 3D Shepp-Logan head phantom, with the raised contrast that Toft gave the 2D one.
Volume shepp_logan_phantom(Dim3 size);

/// The magnitude of hydrogen's 3d(z²) wave function, scaled to a peak of 1. `type` is `float32`
/// or `uint16`.
Volume hydrogen_orbital(Dim3 size, VoxelType type = VoxelType::float32);

/// A few balls of grainy matter in empty space, from 0 to 1, for simulations to start from.
Volume scattered_seeds(Dim3 size);

}  // namespace dim3viz
