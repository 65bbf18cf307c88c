#include <doctest/doctest.h>

#include "tests/support/random.h"
#include "trace/contention.h"
#include "trace/reuse.h"

namespace dim3viz::test {
namespace {

TEST_CASE("the reuse sampler finds the footprint of any stride") {
  for (const std::uint32_t stride : {4U, 64U, 132U, 512U, 4096U, 32768U}) {
    INFO(stride);
    constexpr std::uint32_t count = 100'000;
    ReuseSampler sampler;
    for (std::uint32_t pass = 0; pass < 2; ++pass) {
      for (std::uint32_t i = 0; i < count * std::max(1U, 64 / stride); ++i)
        sampler.touch(i * stride, i * stride + 3, {1 + 1000 * pass, 1});
    }
    const Reuse reuse = sampler.result();
    CHECK(reuse.pieces == doctest::Approx(count).epsilon(0.1));
    CHECK(reuse.returns.back().count == reuse.pieces);
    CHECK(reuse.returns.back().blocks == doctest::Approx(1000).epsilon(0.5));
  }
}

TEST_CASE("reuse is the same wherever the blocks are cut between workers") {
  Random random(16);
  for (int trial = 0; trial < 20; ++trial) {
    ReuseSampler whole, early, late;
    const auto cut = random.between(0, 500);
    for (std::uint32_t i = 0; i < 20'000; ++i) {
      const auto first = random.between(0, 1U << 20U);
      const auto last = first + random.between(0, ReuseSampler::stretch_bytes - 1);
      const ReuseSampler::Time now{1 + i / 40, i % 40};
      whole.touch(first, last, now);
      (now.block < cut ? early : late).touch(first, last, now);
    }
    early.append(late);
    const Reuse a = whole.result(), b = early.result();
    REQUIRE(!a.returns.empty());
    CHECK(a.pieces == b.pieces);
    CHECK(
        std::ranges::equal(a.returns, b.returns, {}, &Reuse::Return::count, &Reuse::Return::count));
  }
}

TEST_CASE("the busiest place's share of atomics is found from a few blocks") {
  const auto share = [](const auto& place_of) {
    std::vector<Contender> contenders(512);
    for (std::uint32_t i = 0; i < contenders.size(); ++i)
      contenders[i] = {place_of(i / 64, i), i / 64, 1};
    return hottest_share(contenders, 1000);
  };
  CHECK(share([](auto, auto) { return 7U; }) == 1);
  CHECK(share([](auto, auto i) { return i % 4; }) == doctest::Approx(0.25));
  CHECK(share([](auto block, auto) { return block; }) == doctest::Approx(0.001).scale(0));
}

}  // namespace
}  // namespace dim3viz::test
