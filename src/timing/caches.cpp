#include "timing/caches.h"

#include <algorithm>
#include <cmath>

namespace dim3viz {
namespace {

using sim::Access;

/// A cache starts to miss well before it is full. Hopper also keeps data in both halves of its L2.
constexpr double first_miss = 0.55, all_miss = 0.9;

constexpr double most_orderly_lines = 8;  ///< In one request.

double mean_of(std::uint64_t sum, const Channel& channel, double otherwise) {
  return channel.studied == 0 ? otherwise
                              : static_cast<double>(sum) / static_cast<double>(channel.studied);
}

ChannelFlow typical_flow(const Workload& work, const Channel::Key& key, const Channel& channel) {
  const Traffic& line = work.lines[key.line];
  const Requests& counted = key.kind == Access::store ? line.global_stores : line.global_loads;
  const double sectors =
      counted.count == 0 ? 4
                         : static_cast<double>(counted.cost) / static_cast<double>(counted.count);
  ChannelFlow flow{key,
                   &channel,
                   static_cast<double>(channel.requests) * work.scale,
                   mean_of(channel.sectors, channel, sectors),
                   mean_of(channel.cache_lines, channel, std::ceil(sectors / 4)),
                   mean_of(channel.wavefronts, channel, 1),
                   mean_of(channel.turns, channel, 1)};
  flow.scattered = flow.cache_lines > most_orderly_lines &&
                   mean_of(channel.span, channel, 0) > static_cast<double>(channel.region_size) / 4;
  return flow;
}

double fresh_share(const Channel& channel) {
  return channel.sectors == 0
             ? 1
             : static_cast<double>(channel.fresh) / static_cast<double>(channel.sectors);
}

/// Of its requests' sectors that are new to their block. DRAM gives at least a piece of each line.
double fresh_bytes(const ChannelFlow& flow) {
  return flow.requests * fresh_share(*flow.channel) *
         std::max(flow.sectors * sector_bytes, flow.cache_lines * Reuse::piece);
}

/// All the reads or all the writes of one region.
struct RegionUse {
  double size = 0;
  double fresh = 0;      ///< Summed over the blocks, as `fresh_bytes` counts.
  double scattered = 0;  ///< The part of those that is spread over most of the region.
  double asked = 0;      ///< The bytes that lanes ask for.
  double footprint = 0;
  bool atomic = false;
  const Reuse* reuse = nullptr;
  double returned = 0, dram = 0;  ///< What L2 has not kept, and with it the first touches.
};

using RegionUses = std::map<std::pair<unsigned, bool>, RegionUse>;

std::pair<unsigned, bool> use_key(const ChannelFlow& flow) {
  return {flow.key.region, flow.key.kind != Access::load};
}

RegionUses uses_of(const Workload& work, const std::vector<ChannelFlow>& flows) {
  RegionUses uses;
  for (const ChannelFlow& flow : flows) {
    if (flow.key.space != sim::Space::global) continue;
    const Channel& channel = *flow.channel;
    RegionUse& use = uses[use_key(flow)];
    use.size = static_cast<double>(channel.region_size);
    use.fresh += fresh_bytes(flow);
    if (flow.scattered) use.scattered += fresh_bytes(flow);
    use.asked += flow.requests * mean_of(channel.bytes, channel, flow.sectors * sector_bytes);
    use.atomic |= flow.key.kind == Access::atomic;
  }
  for (auto& [key, use] : uses) {
    use.footprint = std::min(use.size, use.fresh);
    const auto found = work.demand->reuse.find(key);
    if (found == work.demand->reuse.end()) continue;
    use.reuse = &found->second;
    // The sampler may see nothing of a small part.
    const double unseen = std::min(use.footprint, 32.0 * 1024);
    use.footprint = std::clamp(use.reuse->pieces * Reuse::piece, unseen, use.size);
  }
  return uses;
}

void pass_l1(const Workload& work, const Speeds& speeds, const RegionUses& uses,
             std::vector<ChannelFlow>& flows) {
  double requests = 0, taken = 0, read = 0;
  for (const ChannelFlow& flow : flows) {
    if (flow.key.space != sim::Space::global) continue;
    requests += flow.requests;
    if (flow.key.kind == Access::load)
      taken += flow.requests * fresh_share(*flow.channel) * flow.sectors * sector_bytes;
  }
  for (const auto& [key, use] : uses) read += key.second ? 0 : use.footprint;
  // The bytes that come into L1 while each of its warps makes one request.
  const double each_tick = taken / std::max(requests, 1.0) * work.resident * work.warps_per_block;
  for (ChannelFlow& flow : flows) {
    const Channel& channel = *flow.channel;
    if (flow.key.space != sim::Space::global || flow.key.kind != Access::load ||
        channel.sectors == 0)
      continue;
    auto missed = static_cast<double>(channel.fresh);
    for (unsigned width = 1; width < channel.again.size(); ++width) {
      missed += static_cast<double>(channel.again[width]) *
                miss_share(std::min(read, each_tick * distance_of_width(width)), work.l1_bytes);
    }
    // What many blocks read is often there already, from an earlier block on the same SM.
    const RegionUse& use = uses.at(use_key(flow));
    const double once =
        use.footprint * std::min(speeds.sms, work.blocks) / std::max(use.fresh, 1.0);
    const double kept = std::min(1.0, work.l1_bytes / 2 / std::max(use.footprint, 1.0));
    const double share = std::min(1.0, std::max(once, 1 - kept));
    const auto all = static_cast<double>(channel.sectors);
    flow.past_l1 = share * missed / all;
    flow.awaited = share * (missed + static_cast<double>(channel.again[0])) / all;
  }
}

/// The bytes that come back from DRAM a second time, since L2 has not kept them.
void add_returns(const Workload& work, const Speeds& speeds, double requests, double footprint,
                 RegionUses& uses) {
  if (miss_share(footprint, speeds.l2_bytes) == 0) return;
  // Times are shares of the whole launch.
  const double requests_per_warp = std::max(requests / work.warps(), 1.0);
  const auto time_of = [&](const Reuse::Return& each) {
    return std::min(1.0, each.blocks / work.blocks + each.clock / requests_per_warp / work.waves);
  };
  const auto bytes_within = [&](double time) {
    double bytes = footprint * time;
    for (const auto& [key, use] : uses) {
      if (use.reuse == nullptr) continue;
      for (const Reuse::Return& each : use.reuse->returns)
        bytes += each.count * Reuse::piece * std::min(time_of(each), time);
    }
    return std::min(bytes, footprint);
  };
  for (auto& [key, use] : uses) {
    if (use.reuse == nullptr) {
      use.returned = std::max(0.0, use.scattered - use.footprint) *
                     std::max(0.0, 1 - first_miss * speeds.l2_bytes / std::max(use.footprint, 1.0));
      continue;
    }
    double missed = 0;
    for (const Reuse::Return& each : use.reuse->returns)
      missed +=
          each.count * Reuse::piece * miss_share(bytes_within(time_of(each)), speeds.l2_bytes);
    use.returned = missed;
  }
}

}  // namespace

double miss_share(double between, double capacity) {
  return std::clamp((between / capacity - first_miss) / (all_miss - first_miss), 0.0, 1.0);
}

L2Contents::Footprints L2Contents::cold_shares(const Footprints& launch) const {
  double between = 0;
  for (const auto& [region, bytes] : launch) between += bytes;
  Footprints shares;
  for (const auto& [region, bytes] : launch) shares[region] = 1;
  for (auto first = entries_.begin(); first != entries_.end();) {
    const auto last = std::find_if(first, entries_.end(),
                                   [&](const Entry& each) { return each.turn != first->turn; });
    for (auto each = first; each != last; ++each)
      between += launch.contains(each->region) ? 0 : each->bytes;
    for (; first != last; ++first) {
      const auto wanted = launch.find(first->region);
      if (wanted == launch.end()) continue;
      shares[first->region] = 1 - (1 - miss_share(between, capacity_)) *
                                      std::min(1.0, first->bytes / std::max(wanted->second, 1.0));
    }
  }
  return shares;
}

void L2Contents::add(const Footprints& used) {
  constexpr std::size_t most_entries = 256;
  ++turns_;
  std::erase_if(entries_, [&](const Entry& each) { return used.contains(each.region); });
  for (const auto& [region, bytes] : used)
    entries_.insert(entries_.begin(), {region, bytes, turns_});
  entries_.resize(std::min(entries_.size(), most_entries));
}

std::vector<ChannelFlow> flows_of(const Workload& work, const Speeds& speeds, L2Contents& l2) {
  std::vector<ChannelFlow> flows;
  double requests = 0;
  for (const auto& [key, channel] : work.demand->channels) {
    flows.push_back(typical_flow(work, key, channel));
    requests += key.space == sim::Space::global ? flows.back().requests : 0;
  }
  RegionUses uses = uses_of(work, flows);
  pass_l1(work, speeds, uses, flows);

  L2Contents::Footprints footprints;
  for (const auto& [key, use] : uses)
    footprints[key.first] = std::max(footprints[key.first], use.footprint);
  double footprint = 0;
  for (const auto& [region, bytes] : footprints) footprint += bytes;
  const L2Contents::Footprints cold = l2.cold_shares(footprints);
  l2.add(footprints);
  add_returns(work, speeds, requests, footprint, uses);
  for (auto& [key, use] : uses) {
    const auto& [region, writes] = key;
    // What is written goes on to DRAM only when L2 needs the room.
    use.dram = use.returned + use.footprint * (writes && !use.atomic
                                                   ? miss_share(footprint, speeds.l2_bytes)
                                                   : cold.at(region));
    // A sector that leaves L2 only partly written has to be read as well.
    if (writes &&
        (use.atomic || (use.asked < 0.75 * use.dram && !uses.contains({region, false})))) {
      use.dram *= 2;
      use.returned *= 2;
    }
  }
  for (ChannelFlow& flow : flows) {
    if (flow.key.space != sim::Space::global) continue;
    const RegionUse& use = uses.at(use_key(flow));
    const double share = fresh_bytes(flow) / std::max(use.fresh, 1.0);
    flow.dram_bytes = share * use.dram;
    if (flow.cache_lines > most_orderly_lines)
      flow.scattered_bytes = share * (flow.scattered ? use.dram : use.returned);
  }
  return flows;
}

}  // namespace dim3viz
