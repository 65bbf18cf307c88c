#pragma once

#include <list>

#include "gpu/owners.h"
#include "kernels/empty_space.h"

namespace dim3viz {

/// `Bricks` on the GPU, which builds the maps of empty space there. Every call must be given the
/// same stream.
class DeviceBricks {
 public:
  /// A `Clearance` in device memory.
  struct Map {
    Sight sight;
    BrickGrid grid;
    DeviceMemory cubes;
    bool is_current = false;
  };

  DeviceBricks(const Bricks& bricks, cudaStream_t stream);

  /// The last few are kept. For a new one, it waits for the stream.
  const Map& clearance(const Sight& sight, cudaStream_t stream);

  /// Finds the peaks again, in a texture of floats whose texels have changed.
  void measure(cudaTextureObject_t texels, float scale, float offset, cudaStream_t stream);

 private:
  BrickGrid grid_;
  DeviceMemory peaks_, occupied_ = allocate(sizeof(OccupiedBricks));
  std::list<Map> recent_;
};

}  // namespace dim3viz
