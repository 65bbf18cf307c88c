#pragma once

// What is kept about asynchronous copies. Their bytes move at once, and observers are told again
// when a thread has waited for them.

#include <deque>
#include <map>

#include "sim/paths.h"

namespace dim3viz::sim {

/// A warp's copies that it has yet to wait for.
struct Copies {
  /// No kernel that ends has more under way. Of a warp's, the oldest then count as waited for.
  static constexpr std::size_t most = 4096, most_at_barrier = 1U << 16U;

  struct Copy {
    Access store;
    std::array<unsigned, warp_size> groups;
  };

  std::deque<Copy> pending;
  std::array<unsigned, warp_size> committed{};  ///< Each lane's groups so far.
};

/// A block's `mbarrier` objects, and its numbered barriers that count only some of its threads.
struct Barriers {
  struct Barrier {
    std::int64_t expected = 0, missing = 0;  ///< Arrivals, in each phase and in this one.
    std::int64_t bytes = 0;                  ///< Of bulk copies, that this phase still waits for.
    std::uint64_t phase = 0;
    std::vector<Access> copying, copied;  ///< For this phase, and for those before it.
  };

  struct Partial {
    unsigned threads = 0;                            ///< That it waits for.
    std::array<Mask, warp_size> arrived{};           ///< For each warp.
    std::vector<std::pair<unsigned, Path>> waiting;  ///< With their warps.
  };

  std::map<unsigned, Partial> partial;  ///< By number, while any thread has arrived.
  std::map<std::uint32_t, Barrier> at;  ///< By address.
  unsigned failed_waits = 0;            ///< Since any of them changed.
};

}  // namespace dim3viz::sim
