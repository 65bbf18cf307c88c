#pragma once

// What a launch asks of a GPU, beyond `Traffic`. It is the same for every GPU, and src/timing turns
// it into time.

#include <map>

#include "sim/block.h"

namespace dim3viz {

/// Distances are counted by their `std::bit_width`. This is a typical one of that width.
inline double distance_of_width(unsigned width) {
  return width < 2 ? width : 0.7 * static_cast<double>(std::uint64_t{1} << width);
}

/// The requests of one kind that one line makes to one region. Plain accesses to shared memory have
/// none. A warp's *clock* counts its requests to global memory.
struct Channel {
  struct Key {
    unsigned line = 0, region = 0;
    sim::Access::Kind kind = sim::Access::load;
    sim::Space space = sim::Space::global;

    auto operator<=>(const Key&) const = default;
  };

  static constexpr unsigned heap = sim::nowhere;  ///< All that kernels allocate, as one region.

  std::uint64_t region_size = 0;
  std::uint64_t requests = 0;

  // The rest are sums over the requests that were studied: each warp's first ones, in a few blocks.
  std::uint64_t studied = 0;
  std::uint64_t bytes = 0;  ///< Those that lanes share count once.
  std::uint64_t sectors = 0, cache_lines = 0;
  std::uint64_t span = 0;        ///< From the lowest address to the highest.
  std::uint64_t addresses = 0;   ///< Different ones.
  std::uint64_t wavefronts = 0;  ///< Through the banks. Atomics at one address take one each.
  std::uint64_t turns = 0;       ///< For each sector, the lanes at its busiest address.
  std::uint64_t fresh = 0;       ///< Sectors that the block had not touched, or that skip L1.
  std::array<std::uint64_t, 24> again{};  ///< The other sectors, by the distance on the clock.

  /// For global atomics, the share of all their turns that falls on the busiest `Contender::place`.
  double hottest_share = 0;
};

/// How a whole launch reads or writes a region, in pieces of `piece` bytes. The counts are scaled
/// up from a part of the addresses.
struct Reuse {
  static constexpr unsigned piece = 64;

  struct Return {
    double blocks = 0, clock = 0;  ///< The distance from the touch before.
    double count = 0;
  };

  double pieces = 0;  ///< Different ones.
  std::vector<Return> returns;
};

struct Demand {
  std::vector<std::uint64_t> segment_runs;  ///< For each of `Program::segments`.
  sim::Balance balance;
  std::map<Channel::Key, Channel> channels;

  /// By region, and whether it is for writes. Only large regions have one, and none in a sample.
  std::map<std::pair<unsigned, bool>, Reuse> reuse;
};

}  // namespace dim3viz
