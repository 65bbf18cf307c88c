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

  // Typed indices have no arithmetic to work back from.
  const bool on_data = data && data->mapping != Mapping::typed;
  const Data wanted = on_data ? *data : Data{.size = launch.reach()};
  const auto span = [&](const Launch& of) {
    return on_data ? Assignment(of, *data).reach() : of.reach();
  };
  const bool covers = !on_data || coverage(launch, *data).uncovered_elements == 0;
  if (covers && is_legal(launch, arch)) return launch;

  const Size3 reach = covers ? glm::min(span(launch), wanted.size) : wanted.size;
  if (wanted.mapping == Mapping::halo)
    launch.block = glm::max(launch.block, 2U * Assignment(launch, wanted).halo + 1U);
  if (wanted.mapping == Mapping::tiles && launch.unused_lanes() > 0)
    launch.block = {std::min(launch.warps_per_block(), 32U) * warp_size, 1, 1};
  launch.block =
      shrunk(glm::min(launch.block, arch.max_block()), threads_that_fit(launch.regs, arch));
  launch.grid = glm::min(covering_grid(reach, Assignment(launch, wanted).tile()), arch.max_grid());
  return launch;
}

}  // namespace dim3viz
