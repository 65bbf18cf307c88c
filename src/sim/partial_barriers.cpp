// Barriers that wait for a stated number of threads: `bar.sync 1, 64`, `bar.arrive`, and
// the end of a warpgroup's `wgmma`.

#include <fmt/format.h>

#include "base/numbers.h"
#include "sim/warp.h"

namespace dim3viz::sim {
namespace {

constexpr unsigned barriers_in_block = 16;

/// A warp counts as 32 threads, once all of them that have not ended are there.
unsigned threads_at(const Barriers::Partial& barrier, const std::vector<Warp>& warps) {
  unsigned threads = 0;
  for (const Warp& warp : warps) {
    const Mask arrived = barrier.arrived[warp.index];
    if (arrived != 0 && (warp.paths.live() & ~arrived) == 0) threads += warp_size;
  }
  return threads;
}

void count_votes(const Barriers::Partial& barrier, std::vector<Warp>& warps) {
  unsigned voters = 0, ayes = 0;
  for (const auto& [index, path] : barrier.waiting) {
    Warp& warp = warps[index];
    warp.enter(path.frame);
    voters += std::popcount(path.lanes);
    ayes += std::popcount(where(warp.in(awaited(warp, path).in[0]), path.lanes));
  }
  for (const auto& [index, path] : barrier.waiting) {
    Warp& warp = warps[index];
    const Step& step = awaited(warp, path);
    const auto result = std::array<unsigned, 4>{0, ayes, ayes == voters, ayes > 0}[step.variant];
    warp.enter(path.frame);
    fill(warp.out(step.out[0]), path.lanes, [&](unsigned) { return result; });
  }
}

}  // namespace

void Block::reach_partial_barrier(Warp& warp, const Path& path, const Step& step) {
  if (step.number == of_cluster) {
    if (members_.empty())
      refuse(program, warp.line, "a grid-wide barrier and a cluster's barrier together");
    barriers.waiting_in_cluster.emplace_back(warp.index, path);
    return;
  }
  const unsigned lane = first_of(path.lanes);
  unsigned number = warp.in(step.in[1]).low[lane], threads = warp.in(step.in[2]).low[lane];
  if (step.number == of_warpgroup) {
    number = barriers_in_block + warp.index / 4;
    threads = 4 * warp_size;
  } else if (number >= barriers_in_block || threads == 0 || threads % warp_size != 0) {
    stop(Code::divergent_barrier, warp.site(lane),
         fmt::format("uses barrier {} for {}.", number, counted(threads, "thread")),
         "Give it a number from 0 to 15, and a multiple of 32 threads.");
  }
  Barriers::Partial& barrier = barriers.partial[number];
  if (barrier.threads != 0 && barrier.threads != threads) {
    stop(Code::divergent_barrier, warp.site(lane),
         fmt::format("uses barrier {} for {}, but others have arrived there for {}.", number,
                     counted(threads, "thread"), barrier.threads),
         "Give it the same count in every warp, or give each group a barrier of its own.");
  }
  barrier.threads = threads;
  barrier.arrived[warp.index] |= path.lanes;
  signalled({Signal::arrive, warp.index, path.lanes, barrier_object(number, cluster.rank)});
  if (step.number == only_arrival) {
    warp.paths.resume(path);
  } else {
    barrier.waiting.emplace_back(warp.index, path);
  }
  open_partial_barrier(number);
}

/// False if it has to wait for more threads.
bool Block::open_partial_barrier(unsigned number) {
  const auto found = barriers.partial.find(number);
  const Barriers::Partial& barrier = found->second;
  if (threads_at(barrier, warps_) < barrier.threads) return false;
  count_votes(barrier, warps_);
  failed_waits = 0;
  const std::uint32_t object = barrier_object(number, cluster.rank);
  signalled({Signal::complete, 0, 0, object});
  unsigned waiting = 0;
  for (const auto& [index, path] : barrier.waiting) {
    signalled({Signal::wait, index, path.lanes, object});
    warps_[index].paths.resume(path);
    waiting += std::popcount(path.lanes);
  }
  if (waiting == launch.threads_per_block() && number < barriers_in_block)
    synchronised({.line = warps_[barrier.waiting.back().first].line});
  barriers.partial.erase(found);
  return true;
}

/// For when every warp has had its turn. Returns whether any can go on.
bool Block::pass_partial_barriers() {
  if (std::ranges::any_of(warps_, [](const Warp& warp) { return !warp.paths.ready.empty(); }))
    return true;
  // The lanes that a warp was waiting for may have ended since.
  for (const auto& [number, barrier] : barriers.partial) {
    if (open_partial_barrier(number)) return true;
  }
  for (const auto& [number, barrier] : barriers.partial) {
    if (barrier.waiting.empty()) continue;
    const auto& [index, path] = barrier.waiting.front();
    const Site site = site_of(warps_[index], path);
    if (number >= barriers_in_block) {
      stop(Code::divergent_barrier, site,
           fmt::format("uses wgmma with only {} of its warpgroup's 128 threads.",
                       threads_at(barrier, warps_)),
           "Have four whole warps, starting at a multiple of four, run the same wgmma "
           "instructions.");
    }
    stop(Code::divergent_barrier, site,
         fmt::format("waits forever at barrier {}, which expects {} but gets {}.", number,
                     counted(barrier.threads, "thread"), threads_at(barrier, warps_)),
         "Give it the number of threads that arrive, and make sure that they all arrive.");
  }
  return false;
}

}  // namespace dim3viz::sim
