#include "tests/support/random.h"

#include <cmath>

namespace dim3viz::test {

Dim3 Random::size(Dim3 most) {
  Dim3 found{1};
  for (int axis = 0; axis < 3; ++axis) {
    found[axis] = static_cast<unsigned>(
        std::round(std::pow(most[axis], std::clamp(real(-0.3, 1.1), 0.0, 1.0))));
  }
  return found;
}

Launch Random::launch(Dim3 most_blocks) {
  Launch found{.grid = size(most_blocks)};
  do {
    found.block = size({1024, 1024, 64});
  } while (product(found.block) > 1024);
  return found;
}

Thread Random::thread(const Launch& launch) {
  return {.block = chance() ? index(launch.grid) : launch.grid - 1U,
          .thread = chance() ? index(launch.block) : launch.block - 1U};
}

}  // namespace dim3viz::test
