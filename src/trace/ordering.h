#pragma once

#include "sim/block.h"
#include "trace/arrivals.h"
#include "trace/handshakes.h"
#include "trace/lineage.h"

namespace dim3viz {

/// Which earlier accesses are sure to have happened before a thread's next. Lanes that run in step
/// are not thereby ordered. The clock ticks at each turn of a block and each synchronisation.
class Ordering {
 public:
  /// As a thread's number, it asks what holds for every thread of the block.
  static constexpr unsigned any_thread = 1024;

  explicit Ordering(const sim::Block& block) : block_(block), lineage_(block.children) {}

  /// A block has started, or is taking another turn.
  void start_turn();
  void synchronise(const sim::Synchronisation& event);
  void signal(const sim::Signal& signal);

  /// For each lane of an access that may be to a flag, once that lane has been checked.
  void communicate(const sim::Access& access, unsigned lane);
  bool has_flags_in(const sim::Access& access) const {
    return access.pattern == nullptr || handshakes_.has_flags_in(access.regions[0]);
  }
  bool has_fences() const { return handshakes_.any(); }
  bool has_fenced(unsigned thread) const { return Handshakes::has_released(own_.threads, thread); }

  std::uint32_t now() const { return now_; }
  std::uint32_t last_barrier() const { return own_.barrier; }
  bool in_this_block(Stamp stamp) const {
    return stamp.tick() >= turn_start_ ||
           (stamp.tick() >= own_.start && turn_of(stamp).block == own_.threads.block);
  }
  bool in_this_cluster(Stamp stamp) const {
    return block_.cluster.size > 1 && stamp.tick() >= cluster_start_;
  }
  sim::Site site_of(Stamp stamp) const;

  /// Whether this block has had a proxy fence since.
  bool is_fenced_for_async(Stamp write) const { return write.tick() < own_.proxy_fence; }

  /// For a `thread` of the current block.
  bool precedes(Stamp earlier, unsigned thread) const {
    return plainly_precedes(earlier, thread) || precedes_otherwise(earlier, thread);
  }

  /// The quick part of that: there was none, or it was this thread's, or a barrier came between.
  bool plainly_precedes(Stamp earlier, unsigned thread) const {
    return earlier.tick() < settled_ ||
           ((earlier.tick() < own_.barrier || earlier.thread() == thread) &&
            in_this_block(earlier));
  }

  /// Its block has ended without handing anything on. So whatever comes after this access also
  /// comes after those of all other such blocks.
  bool is_sealed(Stamp stamp) const;

 private:
  struct Turn {
    std::uint32_t tick, block;
    Dim3 index;
  };

  /// For each lane, the tick before which its accesses are known to be done.
  using Clocks = std::array<std::uint32_t, warp_size>;

  /// What belongs to a block that has not ended.
  struct Resident {
    std::uint32_t start = 0, barrier = 0, proxy_fence = 0;
    std::array<std::uint32_t, 32> whole_warp{};
    std::vector<Clocks> known_to;  ///< By thread, once part of a warp has synchronised.
    Arrivals
        arrivals;  ///< Those of a cluster pass from block to block, as do `threads.at_mbarriers`.
    Handshakes::Threads threads;
  };

  static void hand_over(Resident& from, Resident& to);

  void tick();
  const Turn& turn_of(Stamp stamp) const;
  void synchronise_lanes(const sim::Synchronisation& event);
  void fence(const sim::Synchronisation& event);
  void learn_clocks(unsigned thread, std::uint32_t block, unsigned warp,
                    const std::uint32_t* clocks);
  bool precedes_otherwise(Stamp earlier, unsigned thread) const;
  bool warp_synchronised(Stamp earlier, unsigned thread) const;
  bool launched_after(Stamp earlier) const;

  const sim::Block& block_;
  Lineage lineage_;
  Handshakes handshakes_;
  unsigned round_ = 0;
  std::uint32_t settled_ = 1;  ///< All accesses before this tick precede the current block's.
  std::uint32_t now_ = 0, grid_start_ = 0, cluster_start_ = 0, turn_start_ = 0;
  std::vector<Turn> turns_;
  Resident own_;
  std::map<std::uint32_t, Resident> paused_;   ///< By the blocks' serial numbers.
  std::unordered_set<std::uint32_t> telling_;  ///< The blocks that have handed something on.
};

}  // namespace dim3viz
