#pragma once

#include <map>
#include <memory>
#include <span>

#include "sim/observer.h"
#include "trace/stamp.h"

namespace dim3viz {

/// What the threads of a block, or of all its cluster, have learnt by waiting at barriers that are
/// not the block's own: of each thread that arrived there, all that it had done and learnt.
class Arrivals {
 public:
  void reset(unsigned threads, unsigned blocks);

  /// The block of this rank takes its turn. The threads that follow are its own.
  void enter(unsigned rank) { first_ = rank * per_block_; }

  /// The lanes know of their whole warp's accesses before one tick, and of their block's before
  /// another.
  void arrive(const sim::Signal& signal, std::uint32_t now, std::uint32_t warp_known,
              std::uint32_t block_known);
  void complete(const sim::Signal& signal);
  void wait(const sim::Signal& signal);

  /// Threads that synchronise tell each other what they have learnt.
  void pool(unsigned first_warp, unsigned warps, sim::Mask lanes);

  /// For an access of the block of this rank.
  bool covers(Stamp earlier, unsigned rank, unsigned thread) const {
    const std::span known = learnt_by(thread);
    return !known.empty() && earlier.tick() < known[rank * per_block_ + earlier.thread()];
  }

  /// For each thread of each block, the tick before which its accesses are known to this one. It
  /// may be empty.
  std::span<const std::uint32_t> learnt_by(unsigned thread) const {
    if (learnt_.empty() || !learnt_[first_ + thread]) return {};
    return *learnt_[first_ + thread];
  }

  unsigned per_block() const { return per_block_; }

 private:
  /// For each thread, the tick before which its accesses are known to be done.
  using Clocks = std::vector<std::uint32_t>;

  struct Barrier {
    Clocks arriving;
    std::shared_ptr<const Clocks> complete;
  };

  unsigned per_block_ = 0, threads_ = 0, first_ = 0;
  std::map<std::uint32_t, Barrier> barriers_;
  std::vector<std::shared_ptr<const Clocks>> learnt_;  ///< By thread.
};

}  // namespace dim3viz
