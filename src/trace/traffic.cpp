#include "trace/traffic.h"

#include <algorithm>

#include "sim/vectorised.h"

namespace dim3viz {
namespace {

using sim::Access;
using sim::Lanes;

/// An atomic request takes a turn for each lane at its busiest address.
std::uint64_t atomic_turns(Request request) {
  std::size_t count = 0;
  for (const unsigned lane : Lanes{request.lanes}) request.address[count++] = request.address[lane];
  const std::span addresses(request.address.data(), count);
  if (!std::ranges::is_sorted(addresses)) std::ranges::sort(addresses);
  std::uint64_t most = 1;
  for (std::size_t i = most; i < count; ++i) most += addresses[i] == addresses[i - most] ? 1 : 0;
  return most;
}

/// The most lanes that have the same offset, if `Key` is wide enough for all of those.
template <class Key>
unsigned most_alike(const sim::Pattern& pattern) {
  std::array<Key, warp_size> keys, counts{};
  for (unsigned lane = 0; lane < warp_size; ++lane)
    keys[lane] = static_cast<Key>(pattern.offsets[lane]);
  for (const unsigned other : Lanes{pattern.lanes}) {
    const auto key = static_cast<Key>(pattern.offsets[other]);
    for (unsigned lane = 0; lane < warp_size; ++lane)
      counts[lane] -= static_cast<Key>(-int{keys[lane] == key});
  }
  // An idle lane has the offset 0, which some active lane has too.
  Key most = 0;
  for (const Key count : counts) most = std::max(most, count);
  return most;
}

/// As `atomic_turns`, for an access with a pattern.
unsigned turns_in_region(const Access& access) {
  return access.pattern->span < 1U << 16U ? most_alike<std::uint16_t>(*access.pattern)
                                          : most_alike<std::uint32_t>(*access.pattern);
}

/// As `sectors_of`, for an access with a pattern.
unsigned sectors_in_region(const Access& access) {
  const sim::Words& offsets = access.pattern->offsets;
  unsigned count = 0;
  for (sim::Mask rest = access.lanes; rest != 0; ++count) {
    const std::uint32_t one = access.lowest + offsets[sim::first_of(rest)];
    rest &= sim::lanes_where(
        [&](unsigned lane) { return ((access.lowest + offsets[lane]) ^ one) >= sector_bytes; });
  }
  return count;
}

const auto best_turns = sim::vectorised<turns_in_region>();
const auto best_sectors = sim::vectorised<sectors_in_region>();

[[gnu::noinline]] unsigned cost_of(const Access& access, const sim::Memory& memory) {
  const bool atomic = access.kind == Access::atomic, global = access.space == sim::Space::global;
  if (access.pattern != nullptr && (atomic || global))
    return atomic ? best_turns(access) : best_sectors(access);
  const Request request = request_of(access, memory);
  if (atomic) return static_cast<unsigned>(atomic_turns(request));
  return global ? sectors_of(request) : wavefronts_of(request);
}

}  // namespace

Request request_of(const Access& access, const sim::Memory& memory) {
  Request request{
      .bytes = access.size,
      .lanes = access.lanes,
      .may_pair = access.kind == Access::load && !access.generic && !access.moves_matrices()};
  const bool shared = access.space == sim::Space::shared;
  for (const unsigned lane : Lanes{access.lanes}) {
    const unsigned region = access.regions[lane];
    request.address[lane] = access.offset(lane) + (shared ? memory.regions()[region].shared_offset
                                                          : region * sim::largest_region);
  }
  return request;
}

Traffic& Traffic::operator+=(const Traffic& other) {
  for (const auto member : {&Traffic::global_loads, &Traffic::global_stores, &Traffic::shared_loads,
                            &Traffic::shared_stores, &Traffic::atomics}) {
    (this->*member).count += (other.*member).count;
    (this->*member).cost += (other.*member).cost;
  }
  instructions += other.instructions;
  active_lanes += other.active_lanes;
  return *this;
}

void TrafficCounter::accessed(const Access& access) {
  // These go past the unit whose requests the H100 counts.
  if (access.route == Access::texture || access.route == Access::bulk_copy ||
      access.space == sim::Space::constant)
    return;
  Traffic& line = lines_[access.line];
  const bool loads = access.kind == Access::load, global = access.space == sim::Space::global;
  Requests& requests = access.kind == Access::atomic ? line.atomics
                       : global ? (loads ? line.global_loads : line.global_stores)
                                : (loads ? line.shared_loads : line.shared_stores);
  ++requests.count;
  if (access.pattern == nullptr) {
    requests.cost += cost_of(access, memory_);
    return;
  }
  // Moving all the addresses by whole sectors changes no sector's share, and by whole words only
  // renames the banks.
  const std::uint64_t lowest = access.lowest;
  std::uint64_t phase = global ? lowest % sector_bytes : 0;
  if (!global && access.size < bank_bytes)
    phase = (lowest + memory_.regions()[access.regions[0]].shared_offset) % bank_bytes;
  std::uint8_t& cost = access.pattern->costs[phase];
  if (cost == 0) cost = static_cast<std::uint8_t>(cost_of(access, memory_));
  requests.cost += cost;
}

}  // namespace dim3viz
