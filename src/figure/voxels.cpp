#include "figure/voxels.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <span>

namespace dim3viz {

Voxels::Voxels(Dim3 size, std::vector<std::uint16_t> values)
    : size(size), values(std::move(values)) {
  const Dim3 count = bricks(size);
  peaks.resize(static_cast<std::size_t>(product(count)));
  const auto peak_of = [&](Dim3 index) {
    // Trilinear filtering reaches one voxel into the neighbours.
    const Dim3 low = glm::max(index * brick, 1U) - 1U;
    const Dim3 high = glm::min(index * brick + brick + 1U, size);
    std::uint16_t peak = 0;
    for (unsigned z = low.z; z < high.z; ++z) {
      for (unsigned y = low.y; y < high.y; ++y) {
        const auto row = std::span(this->values)
                             .subspan(linear<std::size_t>({low.x, y, z}, size), high.x - low.x);
        peak = std::max(peak, std::ranges::max(row));
      }
    }
    return peak;
  };
  tbb::parallel_for(0U, count.z, [&](unsigned z) {
    for (unsigned y = 0; y < count.y; ++y) {
      for (unsigned x = 0; x < count.x; ++x)
        peaks[linear<std::size_t>({x, y, z}, count)] = peak_of({x, y, z});
    }
  });
}

}  // namespace dim3viz
