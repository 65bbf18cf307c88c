#include "trace/traffic.h"

#include <doctest/doctest.h>

#include <map>
#include <set>

#include "subject/requests.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

/// Aligned, with lanes missing or reading in pairs, and at a stride or scattered.
sim::Access any_access(Random& random, sim::Space space, unsigned region) {
  sim::Access access{};
  access.kind = random.chance() ? sim::Access::load : sim::Access::store;
  access.space = space;
  access.generic = random.chance();
  access.size = 1U << random.between(0, 4);
  access.lanes = random.chance() ? sim::all_lanes : random.between(1, sim::all_lanes);
  access.regions.fill(region);
  const unsigned first = random.between(0, 40), stride = random.between(0, 33),
                 sharing = 1U << random.between(0, 2), scatter = random.chance() ? 0 : 70;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    access.offsets[lane] =
        (first + lane / sharing * stride + random.between(0, scatter)) * access.size;
  }
  return access;
}

/// The slow and plain way: every byte of every lane goes into a set.
std::size_t plain_cost(const Request& request, sim::Space space) {
  if (space == sim::Space::global) return touched({&request, 1}, sector_bytes).size();
  std::map<std::pair<unsigned, std::uint64_t>, std::set<std::uint64_t>>
      words;  // By phase and bank.
  std::map<unsigned, std::size_t> longest;
  for (const unsigned lane : sim::Lanes{request.lanes}) {
    const unsigned phase = lane / lanes_at_a_time(request);
    for (unsigned byte = 0; byte < request.bytes; ++byte) {
      const std::uint64_t word = (request.address[lane] + byte) / bank_bytes;
      auto& queue = words[{phase, word % bank_count}];
      queue.insert(word);
      longest[phase] = std::max(longest[phase], queue.size());
    }
  }
  std::size_t wavefronts = 0;
  for (const auto& [phase, length] : longest) wavefronts += length;
  return wavefronts;
}

TEST_CASE("a line's traffic is what the memory view shows for the same request") {
  Random random(1);
  for (const sim::Space space : {sim::Space::global, sim::Space::shared}) {
    sim::Memory memory;
    const unsigned region = memory.add(
        {.space = space, .size = 32768, .shared_offset = space == sim::Space::shared ? 48U : 0U});
    for (int round = 0; round < 2000; ++round) {
      CAPTURE(round);
      const sim::Access access = any_access(random, space, region);
      TrafficCounter counter(memory, 1);
      counter.accessed(access);
      const Traffic& line = counter.lines().front();
      REQUIRE(line.global_loads.cost + line.global_stores.cost + line.shared_loads.cost +
                  line.shared_stores.cost ==
              judge_request(access, memory).cost);
      REQUIRE(judge_request(access, memory).cost == plain_cost(request_of(access, memory), space));
    }
  }
}

}  // namespace
}  // namespace dim3viz::test
