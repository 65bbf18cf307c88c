#include "sim/block.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "sim/warp.h"

namespace dim3viz::sim {
namespace {

Site site_of(const Warp& warp, const Path& path) {
  const unsigned line = awaited(warp, path).line;
  return {warp.site(first_of(path.lanes)).thread, line != 0 ? line : path.frame.line,
          warp.block.grid};
}

}  // namespace

Block::Block(const Program& program, const Launch& launch, Memory& memory, std::uint64_t budget)
    : program(program), launch(launch), memory(memory), host_launch_(launch), budget_(budget) {}

Block::~Block() = default;

bool Block::run(Dim3 block) {
  try {
    start(block);
    return true;
  } catch (const Stopped&) {
    return false;
  }
}

void Block::start(Dim3 block) {
  index = block;
  instructions = 0;
  shared.assign(program.dynamic_shared_offset + launch.shared, {});
  barriers = {};
  warps_.reserve(launch.warps_per_block());
  for (auto i = static_cast<unsigned>(warps_.size()); i < launch.warps_per_block(); ++i)
    warps_.emplace_back(*this, i);
  for (Warp& warp : warps_) warp.reset();
  step_observers.clear();
  for (Observer* observer : observers) {
    if (observer->follows_steps()) step_observers.push_back(observer);
    observer->entered(*this);
    observer->block_started(block);
  }
  take_turn();
}

void Block::take_turn() {
  const std::uint32_t arrivals = grid_arrivals();
  for (bool busy = true; busy || pass_barrier();) {
    busy = false;
    for (Warp& warp : warps_) {
      advance(warp);
      busy |= !warp.paths.ready.empty();
    }
    if (grid_arrivals() != arrivals) return pause();
  }
  if (grid == 0) ++blocks_ended;
}

bool Block::pass_barrier() {
  for (const Warp& warp : warps_) {
    if (warp.paths.at_collective.empty()) continue;
    stop(Code::divergent_barrier, site_of(warp, warp.paths.at_collective.front()),
         "waits in a shuffle, a vote, WMMA or __syncwarp for lanes that wait somewhere else.",
         "Have every lane in its mask make the same call, or leave the others out of the mask.");
  }
  const auto first =
      std::ranges::find_if(warps_, [](const Warp& warp) { return warp.paths.live() != 0; });
  if (first == warps_.end()) return false;
  const Path leader = first->paths.at_barrier.front();
  check_barrier(*first, leader);
  tally(static_cast<Tally>(awaited(*first, leader).variant));
  synchronised(
      {.line = site_of(*first, leader).line, .whole_grid = std::exchange(resumed_, false)});
  for (Warp& warp : warps_) {
    for (const Path& path : warp.paths.at_barrier) warp.paths.resume(path);
    warp.paths.at_barrier.clear();
  }
  return true;
}

void Block::check_barrier(const Warp& first, const Path& leader) {
  const Site site = site_of(first, leader);
  for (const Warp& warp : warps_) {
    for (const Path& path : warp.paths.at_barrier) {
      if (path.next == leader.next && path.frame.calls == leader.frame.calls) continue;
      const Site other = site_of(warp, path);
      faults.add({Code::divergent_barrier, std::min(site.line, other.line),
                  std::max(site.line, other.line)},
                 [&] {
                   Fault result =
                       fault(Severity::error, site,
                             fmt::format("waits at a barrier while {} waits at another, at {}.",
                                         describe(other), program.place(other.line)),
                             "Move __syncthreads() to where every thread of the block passes.");
                   result.other = other;
                   return result;
                 });
    }
    const Mask gone = warp.present & ~warp.paths.live() & ~warp.aborted;
    if (gone == 0) continue;
    faults.add(
        {Code::exit_before_barrier, site.line},
        [&] {
          return fault(
              Severity::warning, {warp.site(first_of(gone)).thread, site.line, grid},
              "has ended without reaching this barrier.",
              "Current GPUs go on without it, but its share of the work may be missing. Guard "
              "the work instead of leaving early.");
        },
        std::popcount(gone));
  }
}

void Block::tally(Tally kind) {
  if (kind == Tally::none) return;
  unsigned voters = 0, ayes = 0;
  for (Warp& warp : warps_) {
    for (const Path& path : warp.paths.at_barrier) {
      warp.enter(path.frame);
      voters += std::popcount(path.lanes);
      ayes += std::popcount(where(warp.in(awaited(warp, path).in[0]), path.lanes));
    }
  }
  const bool carried = kind == Tally::all ? ayes == voters : ayes > 0;
  const unsigned result = kind == Tally::count ? ayes : unsigned{carried};
  for (Warp& warp : warps_) {
    for (const Path& path : warp.paths.at_barrier) {
      warp.enter(path.frame);
      fill(warp.out(awaited(warp, path).out[0]), path.lanes, [&](unsigned) { return result; });
    }
  }
}

void Block::executed(const Stretch& stretch) {
  for (Observer* observer : observers) observer->executed(stretch);
  instructions += stretch.instructions;
  if (instructions > budget_) {
    stop(Code::budget, warps_[stretch.warp].site(first_of(stretch.lanes)),
         fmt::format("is still running after its block's budget of {} warp instructions.",
                     grouped(budget_)),
         "Make sure that the loop ends and does not wait for a later block, or raise --budget.");
  }
  since_check_in_ += stretch.instructions;
  if (since_check_in_ < 1U << 14U) return;
  since_check_in_ = 0;
  if (check_in) check_in();
}

void Block::synchronised(const Synchronisation& event) {
  for (Observer* observer : observers) observer->synchronised(event);
}

void Block::signalled(const Signal& signal) {
  for (Observer* observer : observers) observer->signalled(signal);
}

void Block::landed(const Access& store, bool at_barrier) {
  for (Observer* observer : observers) observer->landed(store, at_barrier);
}

std::string Block::describe(const Site& site) const {
  const std::string thread = sim::describe(site.thread, launch_of(site.grid));
  return site.grid == 0 ? thread : fmt::format("{} of child grid {}", thread, site.grid);
}

Fault Block::fault(Severity severity, const Site& site, std::string_view what,
                   std::string fix) const {
  const std::string cause =
      fmt::format("At {}, {} {}", program.place(site.line), describe(site), what);
  return {.finding = {.severity = severity, .cause = cause, .fix = std::move(fix)}, .site = site};
}

void Block::stop(Code code, const Site& site, std::string_view what, std::string fix) {
  faults.add({code, site.line, ~std::uint64_t{0}},
             [&] { return fault(Severity::error, site, what, std::move(fix)); });
  throw Stopped{};
}

}  // namespace dim3viz::sim
