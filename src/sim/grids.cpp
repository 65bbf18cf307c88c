// Blocks that wait for each other take turns, and then come the grids that they launched.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/numbers.h"

#include "launch/occupancy.h"
#include "sim/warp.h"

namespace dim3viz::sim {

bool Block::finish_launch() {
  try {
    for (resume_stalled(0); !at_grid_sync_.empty(); resume_stalled(0)) take_turns();
    run_children();
    return !abandoned;
  } catch (const Stopped&) {
    return false;
  }
}

std::uint32_t Block::grid_arrivals() const {
  std::uint32_t count = 0;
  if (program.grid_workspace) std::memcpy(&count, &memory.bytes(*program.grid_workspace)[4], 4);
  return count;
}

Count Block::resident_blocks() const {
  Launch whole = launch;
  whole.shared += static_cast<unsigned>(program.kernels.at(routine).static_shared);
  const auto fit = occupancy(whole, arch);
  return Count{fit ? std::max(fit->blocks_per_sm, 1U) : 1} * sms;
}

void Block::check_residency(const Site& site) {
  const Count most = resident_blocks();
  if (launch.blocks() <= most) return;
  stop(Code::cooperative_launch, site,
       fmt::format("synchronises a grid of {}, but at most {} can be resident: {} on each of the "
                   "GPU's {} SMs.",
                   counted(launch.blocks(), "block"), grouped(most), grouped(most / sms), sms),
       "A GPU refuses that launch. Use fewer blocks, with a grid-stride loop.");
}

Block::Paused Block::put_aside() {
  return {index,
          serial,
          std::move(shared),
          std::move(undefined_shared),
          instructions,
          path_length,
          std::exchange(warps_, {}),
          std::move(barriers),
          std::exchange(leaves_grid_sync_, false)};
}

void Block::pause(std::deque<Paused>& queue) {
  signalled({Signal::pause});
  queue.push_back(put_aside());
}

void Block::resume(Paused turn, int patience) {
  index = turn.index;
  serial = turn.serial;
  shared = std::move(turn.shared);
  undefined_shared = std::move(turn.undefined_shared);
  instructions = turn.instructions;
  path_length = turn.path_length;
  warps_ = std::move(turn.warps);
  barriers = std::move(turn.barriers);
  leaves_grid_sync_ = turn.leaves_grid_sync;
  patience_ = patience;
  forget_windows();
  if (check_in) check_in();
  tell_observers();
  take_turn();
}

void Block::admit(Dim3 block) {
  if (cluster.size > 1 || (program.uses_clusters && !program.grid_workspace)) {
    if (block % cluster.shape == Dim3(0)) run_cluster(block);
    return;
  }
  if (!stalled_.empty()) resume_stalled(resident_blocks() - 1);
  start(block);
}

/// Until at most so many blocks are left waiting.
void Block::resume_stalled(Count until) {
  constexpr int short_patience = 16;
  constexpr std::uint64_t cost_of_turn = 256;  // In instructions.
  while (stalled_.size() > until) {
    if (abandoned) throw Stopped{};
    Paused turn = std::move(stalled_.front());
    stalled_.pop_front();
    const std::uint64_t before = turn.instructions;
    // If taking turns leads nowhere, the block either has work between its polls or waits for ever.
    resume(std::move(turn), spent_stalled_ > budget_ / 8 ? endless_patience : short_patience);
    spent_stalled_ += instructions - before + cost_of_turn;
  }
}

void Block::give_up_waiting(const Site& site) {
  abandoned = is_sample;  // What it waits for may be up to a block that was left out.
  if (abandoned) throw Stopped{};
  const Count resident = resident_blocks();
  if (launch.blocks() > resident && stalled_.size() + 1 >= resident) {
    stop(
        Code::budget, site,
        fmt::format("waits for a block that cannot start, since the {} that fit on the GPU are all "
                    "waiting.",
                    grouped(resident)),
        "A GPU hangs here. Launch fewer blocks, or split the kernel in two.");
  }
  stop(Code::budget, site,
       fmt::format("is still waiting after its block's budget of {} warp instructions.",
                   grouped(budget_)),
       "Make sure that some thread sets what it waits for, or raise --budget.");
}

void Block::take_turns() {
  std::deque<Paused> turns = std::exchange(at_grid_sync_, {});
  if (turns.size() < launch.blocks()) {
    const Site site{{turns.front().index, Dim3(0)}, turns.front().warps.front().line};
    stop(Code::divergent_barrier, site,
         fmt::format("waits for the whole grid, but {} ended.",
                     counted(launch.blocks() - turns.size(), "block") +
                         (launch.blocks() - turns.size() == 1 ? " has" : " have")),
         "Have every block make the same calls of sync().");
  }
  ++round;
  for (Paused& turn : turns) resume(std::move(turn), first_patience);
}

void Block::start_grid(Child child) {
  program.kernels.at(child.routine).pass(memory.bytes(child.parameters), memory);
  launch = child.launch;
  routine = child.routine;
  const Dim3 shape = program.kernels.at(routine).cluster_in(launch);
  cluster = {shape, static_cast<unsigned>(product(shape))};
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
    for (std::uint64_t i = 0; i < launch.blocks(); ++i) admit(unravel(i, launch.grid));
    resume_stalled(0);
  }
  if (grid != 0) memory.set_dynamic_shared(program.shared_regions, host_shared);
}

}  // namespace dim3viz::sim
