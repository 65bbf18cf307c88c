#include "launch/coverage.h"

#include <limits>

namespace dim3viz {

Coverage coverage(const Launch& launch, const Data& data) {
  const Count working = product(glm::min(launch.reach(), data.size));
  const bool loops = data.mapping == Mapping::grid_stride && working > 0;
  return {.idle_threads = launch.threads() - working,
          .uncovered_elements = loops ? 0 : product(data.size) - working};
}

Dim3 covering_grid(Size3 size, Dim3 block) {
  Dim3 grid{1};
  for (int axis = 0; axis < 3; ++axis) {
    const auto blocks = ceil_div<std::uint64_t>(size[axis], std::max(block[axis], 1U));
    grid[axis] = static_cast<unsigned>(
        std::min<std::uint64_t>(blocks, std::numeric_limits<unsigned>::max()));
  }
  return grid;
}

std::optional<Thread> thread_for(const Launch& launch, Mapping mapping, Size3 element) {
  if (launch.threads() == 0) return std::nullopt;
  if (mapping == Mapping::grid_stride) element %= launch.reach();
  if (any(greaterThanEqual(element, launch.reach()))) return std::nullopt;
  const Size3 block(launch.block);
  return Thread{.block = element / block, .thread = element % block};
}

}  // namespace dim3viz
