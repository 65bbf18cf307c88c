#pragma once

// What lets a ray leap over the clear parts of a volume.

#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "launch/dim3.h"

namespace dim3viz {

struct Texels;

/// What decides how far rays can leap. The camera is orthographic, so all of them share it.
struct Sight {
  float threshold = 0;         ///< Values up to this fraction are clear.
  glm::bvec3 backward{false};  ///< The axes that the rays run down.

  bool operator==(const Sight&) const = default;
};

/// Where the bricks are, in voxels. Brick i starts at `origin + i * pitch` on each axis.
struct BrickGrid {
  Dim3 count{1};
  float origin = -0.5F;
  float pitch = 1;
  glm::vec3 low{0}, high{0};  ///< Around the bricks that are not clear.

  /// The same bricks, measured in voxels `factor` times smaller.
  BrickGrid magnified(float factor) const {
    return {count, origin * factor, pitch * factor, low * factor, high * factor};
  }
};

/// For each brick, the side of the largest clear cube of bricks that has it as the corner by which
/// rays come in. That leaps further than a distance would, as what lies behind does not count.
struct Clearance {
  Sight sight;
  BrickGrid grid;
  std::vector<std::uint8_t> cubes;
};

/// The largest value that filtering can give in each brick of a volume.
class Bricks {
 public:
  /// Bricks are as small as this many allow, which bounds what a new threshold costs.
  static constexpr std::size_t most = 9 << 19;

  explicit Bricks(const Texels& texels);

  /// The last few are kept. Any thread may call this.
  std::shared_ptr<const Clearance> clearance(const Sight& sight) const;

  const BrickGrid& grid() const { return grid_; }
  const std::vector<std::uint16_t>& peaks() const { return peaks_; }

 private:
  BrickGrid grid_;
  std::vector<std::uint16_t> peaks_;  ///< Fractions of 65535, rounded up.
  mutable std::mutex mutex_;
  mutable std::list<std::shared_ptr<const Clearance>> recent_;
};

}  // namespace dim3viz
