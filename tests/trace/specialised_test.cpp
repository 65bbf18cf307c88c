// h100.tsv has the results of these instructions. Here is what it cannot check.

#include "tests/trace/families.h"

namespace dim3viz::test {
namespace {

TEST_CASE("specialised: a barrier for part of a block orders its threads, and can hang") {
  check_mistakes("specialised.cu", {{"hand_over", 1, 128, "out=384 threads=96 waits=0", "", ""},
                                    {"hand_over", 1, 128, "out=384 threads=128 waits=0",
                                     "divergent-barrier", "expects 128 threads but gets 96"}});
  // A barrier for 32 threads lets each warp through alone.
  const Traced unordered = trace(compiled("specialised.cu", Mode::optimised), "hand_over",
                                 launched(Dim3(1), {128, 1, 1}, "out=384 threads=32 waits=0"));
  CHECK(unordered.codes() == "race");
}

TEST_CASE("specialised: an exchange whose result is not used reads nothing") {
  const Traced traced = trace(compiled("specialised.cu", Mode::optimised), "sets_by_exchange",
                              launched(Dim3(1), {64, 1, 1}, "out=64"));
  CHECK(traced.codes() == "");
  CHECK(traced.values<unsigned>("out") == std::vector<unsigned>(64, 5));
}

TEST_CASE("specialised: blocks take the SMs in turn") {
  const auto out = trace(compiled("specialised.cu", Mode::optimised), "which_sms",
                         launched({300, 1, 1}, Dim3(1), "out=600"))
                       .values<unsigned>("out");
  REQUIRE(out.at(1) > 1);
  for (std::size_t block = 0; block < 300; ++block) CHECK(out.at(2 * block) == block % out[1]);
}

TEST_CASE("specialised: a kernel's copies and fills are child grids") {
  for (const Mode mode : both_modes) {
    for (const std::size_t bytes : {20'000, 9001}) {
      const Traced traced =
          trace(compiled("children.cu", mode), "fill_and_copy",
                launched(Dim3(1), Dim3(1),
                         "from=20004:zeros to=20004:zeros bytes=" + std::to_string(bytes)));
      std::vector<char> expected(20'004);
      std::fill_n(expected.begin(), bytes, 7);
      CHECK(traced.values<char>("to") == expected);
      CHECK(traced.codes() == "");
    }
  }
  check_mistakes("children.cu", {{"fill_and_copy", 1, 1, "from=64 to=60 bytes=64", "out-of-bounds",
                                  "writes to[60]"}});
}

}  // namespace
}  // namespace dim3viz::test
