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

  /// A bulk store or a `wgmma`, which goes on reading shared memory until it is waited for.
  struct Reading {
    std::vector<Access> loads, stores;
    std::size_t checksum = 0;  ///< Of what the loads found.
    unsigned lane = 0, group = 0;
    const Operands* operands = nullptr;  ///< Of a `wgmma`.
  };

  /// Each of those two kinds counts its own groups.
  struct Readings {
    std::deque<Reading> pending;
    std::array<unsigned, warp_size> committed{};
  };

  Readings bulk_stores, products;
  std::deque<Copy> pending;
  std::array<unsigned, warp_size> committed{};  ///< Each lane's groups so far.
};

/// A block's `mbarrier` objects, its numbered barriers, and its part in its cluster's barrier.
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

  /// For each warp, the lanes that have arrived at the cluster's barrier in this phase, and those
  /// whose phase is over.
  std::array<Mask, warp_size> arrived_in_cluster{}, passed_in_cluster{};
  std::vector<std::pair<unsigned, Path>> waiting_in_cluster;
};

}  // namespace dim3viz::sim
