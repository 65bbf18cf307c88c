// The shapes that buffers get when nobody gives one.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "launch/notation.h"
#include "tests/support/random.h"
#include "tests/trace/tracing.h"

namespace dim3viz::test {
namespace {

std::string shapes(const char* kernel, const LaunchRequest& options) {
  const Traced traced = trace(compiled("shapes.cu", Mode::written), kernel, options);
  CHECK(traced.codes() == "");
  std::string text;
  for (const Buffer& buffer : traced.trace.state.buffers)
    text += (text.empty() ? "" : " ") + join(buffer.size, rank(buffer.size), "x");
  return text;
}

TEST_CASE("a default buffer has the shape that the host would have given it") {
  CHECK(shapes("partial_sums", launched({2, 1, 1}, {32, 1, 1}, "n=1000")) == "1000 64");
  CHECK(shapes("block_sums", launched({5, 1, 1}, {32, 1, 1})) == "160 5");
  CHECK(shapes("grey", launched({3, 2, 1}, {16, 16, 1}, "width=40 height=30")) == "120x30 40x30");
  CHECK(shapes("product", launched({3, 2, 1}, {16, 16, 1}, "m=20 n=36 k=9")) == "9x20 36x9 36x20");
  CHECK(shapes("fixed_rows", launched({4, 2, 1}, {16, 16, 1})) == "50x20");
  CHECK(shapes("interior", launched({3, 2, 2}, {4, 4, 4}, "nx=10 ny=7 nz=6")) == "10x7x6");
}

TEST_CASE("a size or --data overrides the shape of what is touched") {
  LaunchRequest options = launched({5, 1, 1}, {32, 1, 1}, "out=8");
  CHECK(shapes("block_sums", options) == "160 8");
  options.data = Data{.size = {200, 1, 1}};
  CHECK(shapes("block_sums", options) == "200 8");
}

TEST_CASE("a default buffer keeps its shape under a launch that is too small or too large") {
  Random random(5);
  for (int round = 0; round < 60; ++round) {
    const unsigned width = random.between(4, 70), height = random.between(2, 70);
    const Dim3 grid(random.between(1, 6), random.between(1, 6), 1),
        block(random.between(2, 16), random.between(2, 16), 1);
    INFO(join(grid, 2, "x"), " of ", join(block, 2, "x"));
    const std::string image =
        shapes("grey", launched(grid, block, fmt::format("width={} height={}", width, height)));
    CHECK(image.substr(image.find(' ') + 1) == fmt::format("{}x{}", width, height));
    CHECK(shapes("twice", launched({grid.x, 1, 1}, {block.x, 1, 1}, fmt::format("n={}", width))) ==
          fmt::format("{0} {0}", width));
  }
}

}  // namespace
}  // namespace dim3viz::test
