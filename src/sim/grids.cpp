// What follows the blocks' first turns: further turns after each synchronisation of the grid, and
// then the grids that it launched.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/numbers.h"
#include "launch/named_gpus.h"
#include "launch/occupancy.h"
#include "sim/warp.h"

namespace dim3viz::sim {

bool Block::finish_launch() {
  try {
    while (!paused_.empty()) take_turns();
    run_children();
    return true;
  } catch (const Stopped&) {
    return false;
  }
}

std::uint32_t Block::grid_arrivals() const {
  std::uint32_t count = 0;
  if (program.grid_workspace) std::memcpy(&count, &memory.bytes(*program.grid_workspace)[4], 4);
  return count;
}

void Block::check_residency(const Site& site) {
  Launch whole = launch;
  whole.shared += static_cast<unsigned>(program.static_shared);
  const auto fit = occupancy(whole, arch);
  const unsigned each = fit ? fit->blocks_per_sm : 1;
  const unsigned sms = typical_gpu(arch_for(90)).sms;
  if (launch.blocks() <= Count{each} * sms) return;
  stop(Code::cooperative_launch, site,
       fmt::format("synchronises a grid of {}, but at most {} can be resident: {} on each of an "
                   "H100's {} SMs.",
                   counted(launch.blocks(), "block"), grouped(Count{each} * sms), each, sms),
       "A GPU refuses that launch. Use fewer blocks, with a grid-stride loop.");
}

void Block::pause() {
  if (!std::exchange(synchronised_grid, true)) check_residency(warps_.front().site(0));
  signalled({Signal::pause});
  paused_.push_back(
      {index, std::move(shared), instructions, std::move(warps_), std::move(barriers)});
  warps_.clear();
}

void Block::take_turns() {
  std::vector<Paused> turns = std::exchange(paused_, {});
  if (turns.size() < launch.blocks()) {
    const Site site{{turns.front().index, Dim3(0)}, turns.front().warps.front().line};
    stop(Code::divergent_barrier, site,
         fmt::format("waits for the whole grid, but {} ended.",
                     counted(launch.blocks() - turns.size(), "block") +
                         (launch.blocks() - turns.size() == 1 ? " has" : " have")),
         "Have every block make the same calls of sync().");
  }
  ++round;
  for (Paused& turn : turns) {
    index = turn.index;
    shared = std::move(turn.shared);
    instructions = turn.instructions;
    warps_ = std::move(turn.warps);
    barriers = std::move(turn.barriers);
    resumed_ = true;
    for (Observer* observer : observers) observer->entered(*this);
    take_turn();
  }
}

void Block::start_grid(Child child) {
  program.kernels.at(child.routine).pass(memory.bytes(child.parameters), memory);
  launch = child.launch;
  routine = child.routine;
  memory.set_dynamic_shared(program.shared_regions, launch.shared);
  children.started.push_back(std::move(child));
  ++grid;
  round = 0;
  warps_.clear();
}

/// Depth first, and tail launches after the others: one of the orders that a GPU may take.
void Block::run_children() {
  const unsigned host_shared = launch.shared;
  for (std::vector<Child> stack;;) {
    std::ranges::stable_partition(children.launched, std::logical_not{}, &Child::is_tail);
    stack.insert(stack.end(), children.launched.rbegin(), children.launched.rend());
    children.launched.clear();
    children.prepared.clear();
    children.timelines.clear();
    if (stack.empty()) break;
    start_grid(std::move(stack.back()));
    stack.pop_back();
    for (std::uint64_t i = 0; i < launch.blocks(); ++i) start(unravel(i, launch.grid));
  }
  if (grid != 0) memory.set_dynamic_shared(program.shared_regions, host_shared);
}

}  // namespace dim3viz::sim
