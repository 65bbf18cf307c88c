#pragma once

#include "trace/contention.h"
#include "trace/reuse.h"
#include "trace/traffic.h"

namespace dim3viz {

/// Counts `Demand` as well as `Traffic`, for one worker.
class DemandCounter final : public TrafficCounter {
 public:
  explicit DemandCounter(const sim::Block& block);

  void entered(const sim::Block& block) override;
  void accessed(const sim::Access& access) override;

  /// The counters are in the order of their blocks, and are spoilt.
  static Demand gather(std::span<DemandCounter* const> counters);

 private:
  struct Tally {
    Channel::Key key;
    ReuseSampler* reuse = nullptr;
    Channel channel;
    std::array<std::uint8_t, 32> studied{};  ///< In this block, for each warp.
    std::vector<Contender> contenders;
  };

  void count(const sim::Access& access);
  Tally& tally_for(const sim::Access& access);
  void sample(const sim::Access& access, const Tally& tally);
  void study(const sim::Access& access, Tally& tally);
  void study_sectors(const sim::Access& access, std::span<const std::uint32_t> sorted,
                     Tally& tally);

  const sim::Block& block_;
  std::vector<Dim3> chosen_;  ///< The blocks that are studied.
  std::map<Channel::Key, Tally> tallies_;
  std::map<std::pair<unsigned, bool>, ReuseSampler> samplers_;

  // Of the block that is running.
  std::uint32_t number_ = 0;  ///< As in `ReuseSampler::Time`.
  bool studying_ = false;
  std::array<std::uint32_t, 32> clocks_{};
  /// For each cache line, the clock at the last touch of each of its sectors, or 0.
  std::unordered_map<std::uint64_t, std::array<std::uint32_t, line_bytes / sector_bytes>> touched_;
};

}  // namespace dim3viz
