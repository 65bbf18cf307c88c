#include <doctest/doctest.h>

#include <set>

#include "base/numbers.h"
#include "launch/code.h"
#include "launch/coverage.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

template <class Visit>
void for_each_index(Dim3 size, const Visit& visit) {
  for (unsigned z = 0; z < size.z; ++z) {
    for (unsigned y = 0; y < size.y; ++y) {
      for (unsigned x = 0; x < size.x; ++x) visit(Dim3(x, y, z));
    }
  }
}

TEST_CASE("warps and lanes and ids are what counting the threads gives") {
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    const Launch launch = random.launch({4, 3, 3});
    Count id = 0;
    bool agree = true;
    for_each_index(launch.grid, [&](Dim3 block) {
      unsigned warp = 0, lane = 0;
      for_each_index(launch.block, [&](Dim3 index) {
        const Thread thread{block, index};
        agree = agree && global_id(launch, thread) == id && warp_of(launch, thread) == warp &&
                lane_of(launch, thread) == lane;
        ++id;
        if (++lane == 32) lane = 0, ++warp;
      });
      CHECK(launch.warps_per_block() == warp + (lane > 0 ? 1 : 0));
      CHECK(launch.unused_lanes() == (lane > 0 ? 32 - lane : 0));
    });
    CHECK(agree);
    CHECK((launch.threads() == id));
  }
}

TEST_CASE("the largest launch is counted exactly") {
  const Launch launch{.grid = largest_grid, .block = {1024, 1, 1}};
  const Thread last{launch.grid - 1U, launch.block - 1U};
  CHECK(grouped(launch.threads()) == "9,444,444,733,164,249,676,800");
  CHECK((global_id(launch, last) == launch.threads() - 1));
  CHECK(index_formulas(launch, last).front() ==
        "x = blockIdx.x * blockDim.x + threadIdx.x = 2147483646 * 1024 + 1023 = 2199023254527");
}

TEST_CASE("the launch code is what one would write") {
  CHECK(launch_code({.grid = {5, 4, 1}, .block = {256, 1, 1}}) ==
        "dim3 grid(5, 4);\ndim3 block(256);\nkernel<<<grid, block>>>();");
  CHECK(launch_code({.block = {1, 1, 8}, .shared = 64}) ==
        "dim3 grid(1);\ndim3 block(1, 1, 8);\nkernel<<<grid, block, 64>>>();");
}

}  // namespace
}  // namespace dim3viz::test
