// What whole programs need of the tracer: sets of bytes, and memory that can be rolled back.

#include "sim/memory.h"
#include "tests/support/needs.h"
#include "tests/support/random.h"
#include "trace/byte_set.h"

namespace dim3viz::test {
namespace {

TEST_CASE("a set of bytes agrees with a list of flags") {
  constexpr unsigned size = 3 * ByteSet::page_size + 100;
  Random random(14);
  const auto any_range = [&] {
    const unsigned start = random.chance() ? random.between(0, size)
                                           : random.between(0, 3) * unsigned{ByteSet::page_size};
    return ByteSet::Range{start,
                          std::min(size, start + random.between(0, random.chance() ? 70 : size))};
  };
  for (int round = 0; round < 30; ++round) {
    std::array<ByteSet, 2> sets;
    std::array flags{std::vector<char>(size), std::vector<char>(size)};
    for (int step = 0; step < 8; ++step) {
      const unsigned which = random.between(0, 1), action = random.between(0, 4);
      const ByteSet::Range range = any_range();
      if (action == 0) {
        sets[which].add(sets[1 - which]);
        std::ranges::transform(flags[0], flags[1], flags[which].begin(), std::bit_or<char>());
      } else {
        action == 1 ? sets[which].remove(range) : sets[which].add(range);
        std::fill(flags[which].data() + range.start, flags[which].data() + range.end,
                  action == 1 ? 0 : 1);
      }
    }
    std::optional<std::uint64_t> common;
    bool covers = true;
    for (unsigned byte = 0; byte < size; ++byte) {
      if (!common && flags[0][byte] != 0 && flags[1][byte] != 0) common = byte;
      covers &= flags[0][byte] >= flags[1][byte];
    }
    CHECK(sets[0].first_in_common(sets[1]) == common);
    CHECK(sets[0].covers(sets[1]) == covers);
    for (const unsigned which : {0U, 1U}) {
      CHECK(sets[which].size() == std::ranges::count(flags[which], 1));
      const ByteSet::Range hull = sets[which].hull(), within = any_range();
      std::vector<char> runs(size), gaps(size, 1);
      sets[which].for_each_run(hull, [&](ByteSet::Range run) {
        std::fill(runs.data() + run.start, runs.data() + run.end, 1);
      });
      CHECK((runs == flags[which]));
      sets[which].for_each_gap(within, [&](ByteSet::Range gap) {
        std::fill(gaps.data() + gap.start, gaps.data() + gap.end, 0);
      });
      CHECK(std::equal(gaps.data() + within.start, gaps.data() + within.end,
                       flags[which].data() + within.start));
    }
  }
}

TEST_CASE("rolling back undoes writes, allocations and frees") {
  Random random(15);
  sim::Memory memory;
  memory.add({.role = sim::Region::buffer, .size = 5 * sim::Overwritten::page_size + 7});
  const auto contents = [&] {
    std::vector<std::vector<std::byte>> all;
    all.reserve(memory.regions().size());
    for (unsigned region = 0; region < memory.regions().size(); ++region)
      all.emplace_back(memory.bytes(region).begin(), memory.bytes(region).end());
    return all;
  };
  for (int round = 0; round < 40; ++round) {
    const auto before = contents();
    memory.set_checkpoint();
    for (int step = 0; step < 10; ++step) {
      const unsigned region =
          random.chance() ? 0
                          : random.between(0, static_cast<unsigned>(memory.regions().size()) - 1);
      const std::span bytes = memory.bytes(region);
      if (random.between(0, 4) == 0) {
        random.chance() ? void(memory.allocate(random.between(1, 99)))
                        : void(memory.release(sim::address::of_region(region)));
      } else if (!bytes.empty()) {
        const unsigned at = random.between(0, static_cast<unsigned>(bytes.size()) - 1);
        if (const auto keeper = memory.overwritten()->keeper(region, bytes)) keeper.keep(at, 1);
        bytes[at] = static_cast<std::byte>(random.between(1, 255));
      }
    }
    CHECK(std::ranges::equal(memory.page_before(0, 5), std::span(before[0]).last(7)));
    if (round % 2 == 0) continue;
    memory.roll_back();
    CHECK((contents() == before));
  }
}

}  // namespace
}  // namespace dim3viz::test
