#include "trace/traffic.h"

#include <algorithm>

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

}  // namespace

Request request_of(const Access& access, const sim::Memory& memory) {
  Request request{.bytes = access.size,
                  .lanes = access.lanes,
                  .may_pair = access.kind == Access::load && !access.generic};
  const bool shared = access.space == sim::Space::shared;
  for (const unsigned lane : Lanes{access.lanes}) {
    const unsigned region = access.regions[lane];
    request.address[lane] = access.offsets[lane] + (shared ? memory.regions()[region].shared_offset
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

void TrafficCounter::executed(const sim::Stretch& stretch) {
  lines_[stretch.line].instructions += stretch.instructions;
  lines_[stretch.line].active_lanes += stretch.instructions * std::popcount(stretch.lanes);
}

void TrafficCounter::accessed(const Access& access) {
  // These go past the unit whose requests the H100 counts.
  if (access.route == Access::texture || access.route == Access::bulk_copy ||
      access.space == sim::Space::constant)
    return;
  Traffic& line = lines_[access.line];
  const auto add = [](Requests& requests, std::uint64_t cost) {
    ++requests.count;
    requests.cost += cost;
  };
  const bool loads = access.kind == Access::load;
  const Request request = request_of(access, memory_);
  if (access.kind == Access::atomic) {
    add(line.atomics, atomic_turns(request));
  } else if (access.space == sim::Space::global) {
    add(loads ? line.global_loads : line.global_stores, sectors_of(request));
  } else {
    add(loads ? line.shared_loads : line.shared_stores, wavefronts_of(request));
  }
}

}  // namespace dim3viz
