#include "trace/demand_counter.h"

#include <algorithm>

#include "trace/sampling.h"

namespace dim3viz {
namespace {

/// Smaller regions are taken to stay in L2 for as long as the launch needs them.
constexpr std::uint64_t largest_unsampled_region = 4U << 20U;

/// One block in so many is studied, within these limits.
constexpr unsigned blocks_for_each_studied = 256, fewest_studied = 2, most_studied = 24;

/// For each warp and channel in such a block.
constexpr unsigned most_studied_requests = 64, most_studied_atomics = 16;

std::vector<Dim3> blocks_to_study(const Launch& launch) {
  const auto count = static_cast<unsigned>(
      std::clamp<Count>(launch.blocks() / blocks_for_each_studied, fewest_studied, most_studied));
  // Where only one block makes a request, that is mostly the first.
  std::vector<Dim3> blocks = scattered_blocks(launch.grid, count);
  if (blocks.size() > fewest_studied) blocks.erase(blocks.begin() + 1);
  blocks.resize(std::min<std::size_t>(blocks.size(), count));
  return blocks;
}

unsigned lanes_at_busiest_bank(std::span<const std::uint32_t> offsets) {
  std::array<unsigned, bank_count> lanes{};
  for (const std::uint32_t offset : offsets) ++lanes[offset / bank_bytes % bank_count];
  return std::ranges::max(lanes);
}

void add_counts(Channel& sum, const Channel& more) {
  for (const auto member :
       {&Channel::requests, &Channel::studied, &Channel::bytes, &Channel::sectors,
        &Channel::cache_lines, &Channel::span, &Channel::addresses, &Channel::wavefronts,
        &Channel::turns, &Channel::fresh})
    sum.*member += more.*member;
  for (std::size_t i = 0; i < sum.again.size(); ++i) sum.again[i] += more.again[i];
  sum.region_size = more.region_size;
}

}  // namespace

DemandCounter::DemandCounter(const sim::Block& block)
    : TrafficCounter(block.memory, block.program.lines.size()),
      block_(block),
      chosen_(blocks_to_study(block.launch)) {}

void DemandCounter::entered(const sim::Block& block) {
  number_ = static_cast<std::uint32_t>(linear<std::uint64_t>(block.index, block.launch.grid)) + 1;
  clocks_ = {};
  studying_ = block.grid == 0 && block.round < 4 &&
              (block.is_sample || std::ranges::find(chosen_, block.index) != chosen_.end());
  if (!studying_) return;
  touched_.clear();
  for (auto& [key, tally] : tallies_) tally.studied = {};
}

void DemandCounter::accessed(const sim::Access& access) {
  if (access.space != sim::Space::shared || access.kind == sim::Access::atomic) count(access);
  TrafficCounter::accessed(access);
}

inline void DemandCounter::count(const sim::Access& access) {
  auto* tally = access.pattern != nullptr ? static_cast<Tally*>(access.pattern->tally) : nullptr;
  if (tally == nullptr || tally->key.line != access.line) tally = &tally_for(access);
  ++tally->channel.requests;
  clocks_[access.warp % clocks_.size()] += access.space == sim::Space::global ? 1 : 0;
  if (tally->reuse != nullptr &&
      (access.pattern == nullptr || access.pattern->span > ReuseSampler::stretch_bytes ||
       ReuseSampler::watches(access.lowest,
                             access.lowest + static_cast<std::uint32_t>(access.pattern->span) - 1)))
    sample(access, *tally);
  if (studying_) study(access, *tally);
}

[[gnu::noinline]] DemandCounter::Tally& DemandCounter::tally_for(const sim::Access& access) {
  const unsigned index = access.regions[sim::first_of(access.lanes)];
  const sim::Region& region = block_.memory.regions()[index];
  const bool on_heap = region.role == sim::Region::heap;
  const Channel::Key key{access.line, on_heap ? Channel::heap : index, access.kind, access.space};
  const auto [place, is_new] = tallies_.try_emplace(key);
  Tally& tally = place->second;
  if (is_new) {
    tally.key = key;
    tally.channel.region_size = on_heap ? block_.memory.heap_size() : region.size;
    if (key.space == sim::Space::global && region.size > largest_unsampled_region && !on_heap &&
        !block_.is_sample)
      tally.reuse = &samplers_[{index, key.kind != sim::Access::load}];
  }
  if (access.pattern != nullptr) access.pattern->tally = &tally;
  return tally;
}

[[gnu::noinline]] void DemandCounter::sample(const sim::Access& access, const Tally& tally) {
  const auto touch = [&](std::uint32_t first, std::uint32_t last) {
    if (ReuseSampler::watches(first, last))
      tally.reuse->touch(first, last, {number_, clocks_[access.warp % clocks_.size()]});
  };
  if (const sim::Pattern* pattern = access.pattern) {
    sim::Mask ends = pattern->ends;
    for (const unsigned lane : sim::Lanes{pattern->starts}) {
      touch(access.offset(lane), access.offset(sim::first_of(ends)) + access.size - 1);
      ends &= ends - 1;
    }
    return;
  }
  for (const unsigned lane : sim::Lanes{access.lanes}) {
    if (access.regions[lane] == tally.key.region)
      touch(access.offsets[lane], access.offsets[lane] + access.size - 1);
  }
}

[[gnu::noinline]] void DemandCounter::study(const sim::Access& access, Tally& tally) {
  const bool atomic = access.kind == sim::Access::atomic;
  std::uint8_t& studied = tally.studied[access.warp % tally.studied.size()];
  if (studied >= (atomic ? most_studied_atomics : most_studied_requests)) return;
  ++studied;

  sim::Words room{};
  std::size_t count = 0;
  for (const unsigned lane : sim::Lanes{access.lanes}) room[count++] = access.offset(lane);
  const std::span offsets(room.data(), count);
  if (!std::ranges::is_sorted(offsets)) std::ranges::sort(offsets);
  unsigned addresses = 1;
  for (std::size_t i = 1; i < count; ++i) addresses += offsets[i] != offsets[i - 1] ? 1 : 0;

  Channel& channel = tally.channel;
  ++channel.studied;
  channel.addresses += addresses;
  channel.bytes += std::uint64_t{addresses} * access.size;
  channel.span += offsets.back() - offsets.front() + access.size;
  if (atomic) {
    channel.wavefronts += lanes_at_busiest_bank(offsets);
  } else if (access.size <= 16) {
    channel.wavefronts += wavefronts_of(request_of(access, block_.memory));
  }
  if (access.space == sim::Space::global) study_sectors(access, offsets, tally);
}

void DemandCounter::study_sectors(const sim::Access& access, std::span<const std::uint32_t> sorted,
                                  Tally& tally) {
  Channel& channel = tally.channel;
  const std::uint32_t now = clocks_[access.warp % clocks_.size()];
  const std::uint64_t region = access.regions[sim::first_of(access.lanes)];
  for (std::size_t i = 0; i < sorted.size();) {
    const std::uint32_t cache_line = sorted[i] / line_bytes;
    auto& last_touches = touched_[region << 32U | cache_line];
    ++channel.cache_lines;
    std::uint32_t turns = 0;
    while (i < sorted.size() && sorted[i] / line_bytes == cache_line) {
      const std::uint32_t sector = sorted[i] / sector_bytes;
      std::uint32_t most = 1;
      for (const std::size_t first = i; i < sorted.size() && sorted[i] / sector_bytes == sector;
           ++i)
        most += i >= first + most && sorted[i] == sorted[i - most] ? 1 : 0;
      turns += most;
      ++channel.sectors;
      const std::uint32_t last = std::exchange(last_touches[sector % last_touches.size()], now);
      if (last == 0 || (access.kind == sim::Access::load && access.order != sim::Access::plain)) {
        ++channel.fresh;
      } else {
        const std::size_t width = std::bit_width(std::max(now, last) - std::min(now, last));
        ++channel.again[std::min(width, channel.again.size() - 1)];
      }
    }
    channel.turns += turns;
    if (access.kind == sim::Access::atomic)
      tally.contenders.push_back({sorted[i - 1] / Contender::place_bytes, number_, turns});
  }
}

Demand DemandCounter::gather(std::span<DemandCounter* const> counters) {
  DemandCounter& first = *counters.front();
  Demand demand{std::vector<std::uint64_t>(first.block_.program.segments.size())};
  std::map<Channel::Key, std::vector<Contender>> contenders;
  for (DemandCounter* counter : counters) {
    std::ranges::transform(demand.segment_runs, counter->block_.segment_runs(),
                           demand.segment_runs.begin(), std::plus());
    demand.balance.add(counter->block_.balance);
    for (const auto& [key, tally] : counter->tallies_) {
      add_counts(demand.channels[key], tally.channel);
      if (!tally.contenders.empty())
        std::ranges::copy(tally.contenders, std::back_inserter(contenders[key]));
    }
    if (counter == &first) continue;
    for (const auto& [key, sampler] : counter->samplers_) first.samplers_[key].append(sampler);
  }
  const auto blocks = static_cast<double>(first.block_.launch_of(0).blocks());
  for (auto& [key, each] : contenders)
    demand.channels[key].hottest_share = hottest_share(std::move(each), blocks);
  for (const auto& [key, sampler] : first.samplers_) demand.reuse[key] = sampler.result();
  return demand;
}

}  // namespace dim3viz
