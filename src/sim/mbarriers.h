#pragma once

#include "sim/decoder.h"
#include "sim/warp.h"

namespace dim3viz::sim {

/// An `mbarrier` of the block or of its cluster, as one lane uses it.
class MBarrier {
 public:
  /// Stops the block if there is none, unless `expected` arrivals make one.
  MBarrier(Warp& warp, std::uint64_t generic, unsigned lane,
           std::optional<std::int64_t> expected = {});

  /// The one at the step's address.
  MBarrier(Warp& warp, const Step& step, unsigned lane, std::optional<std::int64_t> expected = {});

  /// The phase's waiters will also have waited for this asynchronous store.
  void keep(const Access& store) const;

  /// Each of these may complete the phase.
  void arrive(Mask lanes, std::int64_t count);
  void expect_bytes(std::int64_t bytes);

  /// Whether the phase of this parity is over, which the lanes then know.
  bool try_wait(Mask lanes, std::uint64_t parity);

  Barriers::Barrier& state() const { return *state_; }

 private:
  void settle();

  Warp& warp_;
  unsigned lane_;
  std::uint32_t object_;
  Barriers::Barrier* state_;
};

}  // namespace dim3viz::sim
