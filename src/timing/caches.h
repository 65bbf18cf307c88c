#pragma once

// How far a launch's requests to global memory get: to L1, to L2 or to DRAM.

#include "timing/workload.h"

namespace dim3viz {

/// Which regions were used last, and so may still be in L2.
class L2Contents {
 public:
  using Footprints = std::map<unsigned, double>;  ///< Bytes, by region.

  explicit L2Contents(double capacity) : capacity_(capacity) {}

  /// For each of a launch's regions, the share that it does not find there.
  Footprints cold_shares(const Footprints& launch) const;

  void add(const Footprints& used);

 private:
  struct Entry {
    unsigned region = 0;
    double bytes = 0;
    std::uint64_t turn = 0;
  };

  double capacity_;
  std::vector<Entry> entries_;  ///< The latest first.
  std::uint64_t turns_ = 0;
};

/// The share of returns to some data that miss, if `between` bytes go through the cache meanwhile.
double miss_share(double between, double capacity);

/// The requests of one channel, over the whole launch.
struct ChannelFlow {
  Channel::Key key;
  const Channel* channel = nullptr;
  double requests = 0;
  double sectors = 0, cache_lines = 0, wavefronts = 0, turns = 0;  ///< Of a typical one.
  double past_l1 = 1;  ///< The share of its sectors that go on to L2,
  double awaited = 1;  ///< and with them those that another warp is fetching at the same time.
  double dram_bytes = 0;
  double scattered_bytes = 0;  ///< Those of them that DRAM is asked for in no order.
  bool scattered = false;      ///< The lanes of one request lie all over the region.
};

/// It also leaves the launch's data in `l2`.
std::vector<ChannelFlow> flows_of(const Workload& work, const Speeds& speeds, L2Contents& l2);

}  // namespace dim3viz
