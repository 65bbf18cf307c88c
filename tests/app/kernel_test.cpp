#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "tests/support/desktop.h"
#include "tests/support/needs.h"

namespace dim3viz::test {
namespace {

constexpr const char* doubling = R"(
__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
int main() { twice<<<3, 8>>>(nullptr, nullptr, 20); }
)";

TEST_CASE("a kernel's picture carries its scene, which moves with its folder and asks for trust") {
  const Scratch scratch;
  create_directory(scratch.path() / "talk");
  const std::string file = scratch.write("talk/twice.cu", doubling);
  const std::string data = scratch.write("talk/in_20x1x1_uint8.raw", std::string(20, 'a'));
  REQUIRE(run_headless(
              {"export", file, "--arg", "in=@" + data, "--step", "2", "-o", scratch / "talk/a.png"})
              .status == 0);
  rename(scratch.path() / "talk", scratch.path() / "moved");

  const Outcome refused =
      run_headless({"export", scratch / "moved/a.png", "-o", scratch / "b.png"});
  CHECK(refused.status == 2);
  CHECK(mentions(refused.err, "--trust"));
  CHECK(run_headless({"trace", scratch / "moved/a.png"}).status == 2);
  REQUIRE(run_headless({"export", scratch / "moved/a.png", "--trust", "-o", scratch / "b.png"})
              .status == 0);
  CHECK(read_png(scratch / "b.png") == read_png(scratch / "moved/a.png"));
}

TEST_CASE("an example needs no compiler and no trust") {
  const Scratch scratch;
  const Words without{"env", "DIM3VIZ_NVCC=" + scratch / "none"};
  REQUIRE(run(without + program({"export", "--example", "reduction", "-o", scratch / "a.json"}))
              .status == 0);
  CHECK(run(without + program({"export", scratch / "a.json", "--animate", "barriers", "--size",
                               "320x180", "-o", scratch / "a.gif"}))
            .status == 0);
  CHECK(mentions(
      run(without + program({"export", scratch.write("a.cu", doubling), "-o", scratch / "a.png"}))
          .err,
      "nvcc"));
}

TEST_CASE("trace reports each launch of a sequence, and dumps what the last leaves") {
  const Scratch scratch;
  const Outcome outcome =
      run_headless({"trace", "--example", "saxpy", "--then", "saxpy<<<1, 8>>>(8, 10, x, y)",
                    "--dump", scratch.path(), "--json"});
  REQUIRE(outcome.status == 0);
  CHECK(outcome.json()["then"][0]["global_stores"]["sectors"] == 1);
  const std::string bytes = read_file(scratch / "y.bin");
  std::array<float, 9> y{};
  std::memcpy(y.data(), bytes.data(), sizeof y);
  CHECK(y[7] == 1 + 2 * 7 + 10 * 7);
  CHECK(y[8] == 1 + 2 * 8);
}

TEST_SUITE("window") {
  TEST_CASE("window: a dropped kernel runs, steps and follows its file") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const Scratch scratch;
    App app;
    app.drop(scratch.write("twice.cu", doubling));
    REQUIRE(app.title_becomes("twice.cu, not run"));
    app.focus();
    app.send({"key", "k"});
    REQUIRE(app.title_becomes("twice, grid 3x1x1, block 8x1x1"));
    app.send({"key", "period", "period", "period"});
    app.settle();
    const Image shown = app.screenshot();
    CHECK(psnr(shown, as_the_window_exports({scratch / "twice.cu", "--step", "2"})) > 50);

    scratch.write("twice.cu", "__global__ void thrice(float* out) { out[threadIdx.x] = 3; }");
    CHECK(app.title_becomes("thrice, grid 1x1x1, block 32x1x1"));
    CHECK(app.quit() == 0);
  }
}

}  // namespace
}  // namespace dim3viz::test
