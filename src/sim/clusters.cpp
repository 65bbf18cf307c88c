// The blocks of a cluster take turns, and meet at its barrier.

#include <fmt/format.h>

#include <set>

#include "launch/notation.h"
#include "sim/warp.h"

namespace dim3viz::sim {
namespace {

/// After the numbers of a block's own barriers.
constexpr std::uint32_t cluster_barrier = 63;

bool is_ready(const Warp& warp) { return !warp.paths.ready.empty(); }

bool has_passed(const Barriers& barriers, const std::pair<unsigned, Path>& waiting) {
  return (waiting.second.lanes & ~barriers.passed_in_cluster[waiting.first]) == 0;
}

bool can_go_on(const std::vector<Warp>& warps, const Barriers& barriers) {
  return std::ranges::any_of(warps, is_ready) ||
         std::ranges::any_of(barriers.waiting_in_cluster,
                             [&](const auto& each) { return has_passed(barriers, each); });
}

Mask yet_to_arrive(const Warp& warp, const Barriers& barriers) {
  return warp.paths.live() & ~barriers.arrived_in_cluster[warp.index];
}

}  // namespace

std::vector<Dim3> cluster_leaders(const std::vector<Dim3>& blocks, Dim3 shape) {
  if (shape == Dim3(1)) return blocks;
  std::vector<Dim3> leaders;
  std::set<std::array<unsigned, 3>> known;
  for (const Dim3 block : blocks) {
    const Dim3 first = block / shape * shape;
    if (known.insert({first.x, first.y, first.z}).second) leaders.push_back(first);
  }
  return leaders;
}

void Block::run_cluster(Dim3 first) {
  members_.clear();
  members_.resize(cluster.size);
  for (Member& member : members_)
    member.turn.shared.resize(program.dynamic_shared_offset + launch.shared);
  cluster.first_serial = started_ + 1;
  for (cluster.rank = 0; cluster.rank < cluster.size; ++cluster.rank) {
    members_[cluster.rank].state = Member::present;
    start(first + Dim3(unravel(cluster.rank, cluster.shape)));
  }
  while (std::ranges::count(members_, Member::present, &Member::state) > 0) {
    complete_cluster_phase();
    bool stuck = true;
    for (cluster.rank = 0; cluster.rank < cluster.size; ++cluster.rank) {
      if (abandoned) throw Stopped{};
      Paused& turn = members_[cluster.rank].turn;
      if (!can_go_on(turn.warps, turn.barriers)) continue;
      stuck = false;
      resume(std::move(turn), first_patience);
    }
    if (stuck) give_up_in_cluster();
  }
  cluster.rank = 0;
  members_.clear();
}

/// Until the block ends, polls, or waits at the cluster's barrier.
void Block::take_turn_in_cluster() {
  pass_cluster_barrier();
  const std::uint32_t arrivals = grid_arrivals();
  while (!advance(warps_) && barriers.waiting_in_cluster.empty() && pass_barrier()) {
  }
  if (grid_arrivals() != arrivals)
    refuse(program, warps_.front().line, "a grid-wide barrier in a launch that has clusters");
  const bool ended =
      std::ranges::all_of(warps_, [](const Warp& warp) { return warp.paths.live() == 0; });
  if (ended) finish_block();
  signalled({ended ? Signal::end : Signal::pause});
  members_[cluster.rank] = {ended ? Member::ended : Member::present, put_aside()};
}

void Block::arrive_in_cluster(const Warp& warp, Mask lanes, bool orders) {
  barriers.arrived_in_cluster[warp.index] |= lanes;
  failed_waits = 0;
  if (orders) signalled({Signal::arrive, warp.index, lanes, cluster_barrier});
}

/// Threads that have ended are not waited for.
void Block::complete_cluster_phase() {
  for (const Member& member : members_) {
    for (const Warp& warp : member.turn.warps) {
      if (yet_to_arrive(warp, member.turn.barriers) != 0) return;
    }
  }
  for (Member& member : members_) {
    Barriers& own = member.turn.barriers;
    own.passed_in_cluster = std::exchange(own.arrived_in_cluster, {});
  }
  signalled({Signal::complete, 0, 0, cluster_barrier});
}

void Block::pass_cluster_barrier() {
  unsigned threads = 0, line = 0;
  std::erase_if(barriers.waiting_in_cluster, [&](const std::pair<unsigned, Path>& waiting) {
    if (!has_passed(barriers, waiting)) return false;
    const auto& [warp, path] = waiting;
    barriers.passed_in_cluster[warp] &= ~path.lanes;
    signalled({Signal::wait, warp, path.lanes, cluster_barrier});
    warps_[warp].paths.resume(path);
    // Only threads that arrive and wait in one place have surely all been there together.
    const bool at_once = path.next >= 2 && program.steps[path.next - 2].number == of_cluster;
    threads += at_once ? std::popcount(path.lanes) : 0;
    line = line_of(warps_[warp], path);
    return true;
  });
  if (threads == launch.threads_per_block()) synchronised({.line = line});
}

void Block::give_up_in_cluster() {
  Site site;
  std::string missing;
  for (const Member& member : members_) {
    const Paused& turn = member.turn;
    index = turn.index;
    for (const auto& [warp, path] : turn.barriers.waiting_in_cluster)
      site = site_of(turn.warps[warp], path);
    for (const Warp& warp : turn.warps) {
      if (const Mask lanes = yet_to_arrive(warp, turn.barriers); lanes != 0 && missing.empty())
        missing = describe(warp.site(first_of(lanes)));
    }
  }
  stop(Code::divergent_barrier, site,
       fmt::format("waits forever at its cluster's barrier, where {} never arrives.", missing),
       "Have every thread of every block in the cluster make the same calls of cluster.sync().");
}

std::byte* Block::shared_of(unsigned rank) {
  return (rank == cluster.rank ? shared : members_[rank].turn.shared).data();
}

Barriers& Block::barriers_of(unsigned rank) {
  return rank == cluster.rank ? barriers : members_[rank].turn.barriers;
}

void Block::check_presence(const Warp& warp, unsigned lane, unsigned rank, unsigned region) {
  const Member::State state = members_[rank].state;
  if (state == Member::present) return;
  faults.add({Code::race, warp.line, std::uint64_t{1U + state} << 32U}, [&] {
    const bool early = state == Member::unstarted;
    Fault result = fault(
        Severity::error, warp.site(lane),
        fmt::format("uses {} in the block of rank {} of its cluster, which may {}.",
                    memory.regions()[region].name, rank,
                    early ? "not have started yet" : "have ended by then"),
        early ? "Call cluster.sync() before the first access to another block's shared memory."
              : "Call cluster.sync() before a block ends, so that its shared memory outlasts the "
                "others' accesses.");
    result.region = region;
    return result;
  });
}

}  // namespace dim3viz::sim
