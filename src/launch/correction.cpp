#include "launch/correction.h"

#include <bit>
#include <utility>

#include "launch/occupancy.h"

namespace dim3viz {
namespace {

Dim3 shrunk(Dim3 block, unsigned most_threads) {
  while (product(block) > most_threads) {
    // From z down, so that x, along which warps lie, stays long.
    int longest = 2;
    for (const int axis : {1, 0}) {
      if (block[axis] > block[longest]) longest = axis;
    }
    const bool line = product(block) == block[longest];
    block[longest] = line ? most_threads : std::bit_floor(block[longest] - 1);
  }
  return block;
}

}  // namespace

bool is_legal(const Launch& launch, const Arch& arch) {
  return launch.threads() > 0 && all(lessThanEqual(launch.grid, arch.max_grid())) &&
         all(lessThanEqual(launch.block, arch.max_block())) &&
         launch.threads_per_block() <= threads_that_fit(launch.regs, arch) &&
         launch.shared <= (launch.opt_in ? arch.shared_with_opt_in() : arch.shared_per_block());
}

bool looks_swapped(const Launch& launch, const Arch& arch) {
  return launch.threads_per_block() > arch.threads_per_block() && launch.blocks() >= warp_size &&
         launch.blocks() <= arch.threads_per_block() &&
         is_legal({.grid = launch.block, .block = launch.grid}, arch);
}

Launch corrected(Launch launch, const Arch& arch, const std::optional<Data>& data) {
  if (looks_swapped(launch, arch)) std::swap(launch.grid, launch.block);
  launch.grid = glm::max(launch.grid, 1U);
  launch.block = glm::max(launch.block, 1U);
  launch.regs = std::min(launch.regs, arch.regs_per_thread);
  launch.shared = std::min(launch.shared, arch.shared_with_opt_in());
  launch.opt_in = launch.opt_in || launch.shared > arch.shared_per_block();

  Size3 wanted = launch.reach();
  if (data && coverage(launch, *data).uncovered_elements > 0) {
    wanted = data->size;
  } else if (data && !is_legal(launch, arch)) {
    wanted = glm::min(wanted, data->size);
  }
  launch.block =
      shrunk(glm::min(launch.block, arch.max_block()), threads_that_fit(launch.regs, arch));
  launch.grid = glm::min(covering_grid(wanted, launch.block), arch.max_grid());
  return launch;
}

}  // namespace dim3viz
