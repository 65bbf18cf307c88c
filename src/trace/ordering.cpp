#include "trace/ordering.h"

#include <algorithm>
#include <stdexcept>

namespace dim3viz {

void Ordering::tick() {
  if (now_++ == Stamp::last_tick)
    throw std::runtime_error("The launch synchronises more than 2^31 times. Trace a smaller one.");
}

void Ordering::start_turn() {
  tick();
  if (block_.grid != lineage_.current()) {
    grid_start_ = now_;
    settled_ = lineage_.start_grid(now_);
  } else if (block_.round != round_) {
    settled_ = now_;
  }
  round_ = block_.round;
  turn_start_ = now_;
  turns_.push_back({now_, block_.serial, block_.index});
  const sim::Cluster& cluster = block_.cluster;
  if (auto paused = paused_.extract(block_.serial)) {
    if (cluster.size > 1) hand_over(own_, paused.mapped());
    own_ = std::move(paused.mapped());
  } else {
    own_.start = own_.barrier = now_;
    auto met = std::move(own_.threads.at_mbarriers);
    own_.threads = {block_.serial};
    if (cluster.rank == 0) {
      cluster_start_ = now_;
      own_.arrivals.reset(block_.launch.threads_per_block(), cluster.size);
    } else {
      own_.threads.at_mbarriers = std::move(met);
    }
  }
  own_.arrivals.enter(cluster.rank);
}

void Ordering::hand_over(Resident& from, Resident& to) {
  to.arrivals = std::move(from.arrivals);
  to.threads.at_mbarriers = std::move(from.threads.at_mbarriers);
}

void Ordering::synchronise(const sim::Synchronisation& event) {
  tick();
  if (event.kind == sim::Synchronisation::fence) return fence(event);
  if (event.kind == sim::Synchronisation::warp_sync) return synchronise_lanes(event);
  own_.barrier = now_;
  handshakes_.meet_in_block(own_.threads);
  if (block_.cluster.size > 1)
    own_.arrivals.pool(0, block_.launch.warps_per_block(), sim::all_lanes);
}

void Ordering::synchronise_lanes(const sim::Synchronisation& event) {
  handshakes_.meet_in_warp(own_.threads, event.warp, event.lanes);
  own_.arrivals.pool(event.warp, 1, event.lanes);
  if (event.lanes == sim::all_lanes) {
    own_.whole_warp[event.warp] = now_;
    return;
  }
  own_.known_to.resize(any_thread);
  Clocks* warp = &own_.known_to[std::size_t{event.warp} * warp_size];
  Clocks pooled{};
  for (const unsigned lane : sim::Lanes{event.lanes}) {
    for (unsigned other = 0; other < warp_size; ++other)
      pooled[other] = std::max(pooled[other], warp[lane][other]);
    pooled[lane] = now_;
  }
  for (const unsigned lane : sim::Lanes{event.lanes}) warp[lane] = pooled;
}

/// Turns what a thread knows about the lanes of a warp into knowledge that it can hand on.
void Ordering::learn_clocks(unsigned thread, std::uint32_t block, unsigned warp,
                            const std::uint32_t* clocks) {
  for (sim::Mask rest = sim::all_lanes; rest != 0;) {
    const std::uint32_t clock = clocks[sim::first_of(rest)];
    const sim::Mask same = sim::lanes_where([&](unsigned lane) { return clocks[lane] == clock; });
    if (clock > (block == block_.serial ? own_.barrier : 0))
      handshakes_.learn(own_.threads, thread, {block, 0, 0, clock, warp, same});
    rest &= ~same;
  }
}

void Ordering::fence(const sim::Synchronisation& event) {
  const std::uint32_t first_block = block_.serial - block_.cluster.rank;
  const unsigned each = own_.arrivals.per_block();
  for (const unsigned lane : sim::Lanes{event.lanes}) {
    const unsigned thread = event.warp * warp_size + lane;
    if (!own_.known_to.empty())
      learn_clocks(thread, block_.serial, event.warp, own_.known_to[thread].data());
    const std::span learnt = own_.arrivals.learnt_by(thread);
    for (unsigned first = 0; first < learnt.size(); first += warp_size)
      learn_clocks(thread, first_block + first / each, first % each / warp_size, &learnt[first]);
  }
  handshakes_.fence(
      own_.threads,
      {block_.serial, own_.barrier, own_.whole_warp[event.warp], now_, event.warp, event.lanes},
      event.block_scope);
  for (unsigned rank = 0; rank < block_.cluster.size; ++rank) telling_.insert(first_block + rank);
}

void Ordering::communicate(const sim::Access& access, unsigned lane) {
  handshakes_.communicate(own_.threads, access, lane);
}

void Ordering::signal(const sim::Signal& signal) {
  tick();
  if (signal.kind == sim::Signal::pause) {
    Resident& paused = paused_[block_.serial] = std::exchange(own_, {});
    if (block_.cluster.size > 1) hand_over(paused, own_);
  } else if (signal.kind == sim::Signal::proxy_fence) {
    own_.proxy_fence = now_;
  } else if (signal.kind == sim::Signal::launch) {
    const unsigned thread = signal.warp * warp_size + sim::first_of(signal.lanes);
    handshakes_.learn(own_.threads, thread,
                      {block_.serial, own_.barrier, own_.whole_warp[signal.warp], now_, signal.warp,
                       signal.lanes});
    lineage_.launched({settled_, handshakes_.known_to(own_.threads, thread)});
  } else if (signal.kind == sim::Signal::arrive) {
    own_.arrivals.arrive(signal, now_, own_.whole_warp[signal.warp], own_.barrier);
    handshakes_.meet_at_mbarrier(own_.threads, signal);
  } else if (signal.kind == sim::Signal::complete) {
    own_.arrivals.complete(signal);
  } else if (signal.kind == sim::Signal::wait) {
    own_.arrivals.wait(signal);
    handshakes_.meet_at_mbarrier(own_.threads, signal);
  }
}

const Ordering::Turn& Ordering::turn_of(Stamp stamp) const {
  return *std::prev(std::ranges::upper_bound(turns_, stamp.tick(), {}, &Turn::tick));
}

sim::Site Ordering::site_of(Stamp stamp) const {
  const unsigned grid = lineage_.grid_of(stamp);
  return {{turn_of(stamp).index, unravel(stamp.thread(), block_.launch_of(grid).block)},
          stamp.line(),
          grid};
}

bool Ordering::is_sealed(Stamp stamp) const {
  if (block_.program.uses_runtime || stamp.tick() >= turn_start_ || in_this_cluster(stamp))
    return false;
  if (paused_.empty() && telling_.empty() && stamp.tick() < own_.start) return true;
  const std::uint32_t block = turn_of(stamp).block;
  return block != block_.serial && !paused_.contains(block) && !telling_.contains(block);
}

bool Ordering::precedes_otherwise(Stamp earlier, unsigned thread) const {
  if (thread != any_thread && in_this_block(earlier) &&
      (warp_synchronised(earlier, thread) ||
       own_.arrivals.covers(earlier, block_.cluster.rank, thread)))
    return true;
  if (thread != any_thread && in_this_cluster(earlier) &&
      own_.arrivals.covers(earlier, turn_of(earlier).block - block_.cluster.first_serial, thread))
    return true;
  return (earlier.tick() < grid_start_ && launched_after(earlier)) ||
         (handshakes_.any() &&
          handshakes_.covers(own_.threads, thread, earlier, turn_of(earlier).block));
}

/// For an access of an earlier grid.
bool Ordering::launched_after(Stamp earlier) const {
  const auto [finished, ancestor] = lineage_.relation(lineage_.grid_of(earlier));
  return finished ||
         (ancestor != nullptr &&
          (earlier.tick() < ancestor->settled ||
           handshakes_.knowledge().covers(ancestor->known, earlier, turn_of(earlier).block)));
}

/// For an access of this block.
bool Ordering::warp_synchronised(Stamp earlier, unsigned thread) const {
  if (earlier.thread() / warp_size != thread / warp_size) return false;
  return earlier.tick() < own_.whole_warp[thread / warp_size] ||
         (!own_.known_to.empty() &&
          earlier.tick() < own_.known_to[thread][earlier.thread() % warp_size]);
}

}  // namespace dim3viz
