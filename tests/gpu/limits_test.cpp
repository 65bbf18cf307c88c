#include "gpu/devices.h"
#include "launch/correction.h"
#include "launch/notation.h"
#include "tests/gpu/probes.h"
#include "tests/support/needs.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

TEST_CASE("the GPU has the limits and gives the verdicts that we say") {
  NEEDS(has_gpu());
  const Device device = list_devices().front();
  const Arch& arch = arch_for(device.capability);
  CHECK(arch.max_grid() == device.max_grid);
  CHECK(arch.max_block() == device.max_block);
  CHECK(arch.regs_per_block == device.regs_per_block);
  CHECK(arch.shared_with_opt_in() == device.shared_with_opt_in);
  Random random(16);
  for (int round = 0; round < 2000; ++round) {
    Launch launch{.block = random.size({2048, 2048, 128}),
                  .shared = random.chance() ? 0 : random.between(49100, 49200)};
    launch.grid[round % 3] = random.chance() ? random.between(0, 3) : random.between(65530, 65540);
    INFO("grid ", shape(launch.grid), ", block ", shape(launch.block), ", shared ", launch.shared);
    CHECK(gpu_accepts(launch) == is_legal(launch, arch));
  }
}

TEST_CASE("the GPU forms the warps that we draw") {
  NEEDS(has_gpu());
  Random random(17);
  for (int round = 0; round < 200; ++round) {
    const Launch launch = random.launch(Dim3(1));
    const Thread thread{.thread = random.index(launch.block)};
    const Placement placed = place_threads(launch.block).at(id_in_block(launch, thread));
    CHECK(placed.lane == lane_of(launch, thread));
    CHECK(placed.leader == warp_of(launch, thread) * warp_size);
  }
}

}  // namespace
}  // namespace dim3viz::test
