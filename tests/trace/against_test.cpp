#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "compile/puzzles.h"
#include "subject/differences.h"
#include "tests/support/files.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/process.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

constexpr const char* reference_source = R"(
__global__ void axpy(float a, const float* x, const float* y, float* out, size_t n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i] + y[i];
}
void go(float a, float* x, float* y, float* out) { axpy<<<2, 64>>>(a, x, y, out, 100); }
)";

constexpr const char* attempts_source = R"(
#define KERNEL(name) __global__ void name(float k, const float* p, const float* q, float* r, int len)
#define I (blockIdx.x * blockDim.x + threadIdx.x)
KERNEL(right) { if (I < len) r[I] = q[I] + p[I] * k; }
KERNEL(never_reads_one) { if (I < len) r[I] = k * p[I]; }
KERNEL(reads_one_twice) { if (I < len) r[I] = k * p[I] + p[I]; }
KERNEL(forgets_the_factor) { if (I < len) r[I] = p[I] + q[I]; }
KERNEL(skips_a_zero) { if (I > 0 && I < len) r[I] = k * p[I] + q[I]; }
KERNEL(conflicts) {
  __shared__ float s[64 * 2];
  __shared__ double wide[64];
  s[2 * threadIdx.x] = 0;
  wide[threadIdx.x] = I < len ? q[I] : 0;
  if (I < len) r[I] = k * p[I] + wide[threadIdx.x];
}
__global__ void other_types(int* r) { *r = 1; }
)";

TEST_CASE("a kernel matches its reference only if no choice of guesses tells them apart") {
  const Scratch scratch;
  const FieldValues files{{"source", scratch.write("mine.cu", attempts_source)},
                          {"against", scratch.write("right.cu", reference_source)}};
  const Stock stock = kernel_subject(files).stock;
  const auto compared = [&](FieldValues values) {
    values.insert(files.begin(), files.end());
    return kernel_subject(values, stock).comparison;
  };
  const auto right = compared({{"kernel", "right"}});
  CHECK(right->output("r")->count == 0);
  CHECK(right->findings.empty());
  CHECK(right->own->passes[0].launch_origin == Origin::read);
  for (const char* wrong :
       {"never_reads_one", "reads_one_twice", "forgets_the_factor", "skips_a_zero"}) {
    CAPTURE(wrong);
    const auto result = compared({{"kernel", wrong}});
    REQUIRE(result->findings.size() == 1);
    CHECK(result->findings[0].code == Code::differs);
  }

  // Random numbers go by an argument's name, and the reference's grid by its size.
  const auto larger = compared(
      {{"kernel", "right"}, {"grid", "10"}, {"block", "32"}, {"arg", "len=300\np=300:random"}});
  CHECK(larger->output("r")->count == 0);
  CHECK(larger->other->passes[0].options.launch.grid == Dim3(5, 1, 1));
  CHECK(compared({{"kernel", "right"}, {"grid", "1"}, {"block", "64"}, {"arg", "len=100"}})
            ->output("r")
            ->count == 36);

  // Each of the four warps stores with a stride of two. Doubles in a row have no conflict.
  CHECK(compared({{"kernel", "conflicts"}})->own_costs.conflicts == 4);
  CHECK_THROWS_WITH(compared({{"kernel", "other_types"}}),
                    doctest::Contains("cannot be given the same inputs"));
  CHECK_THROWS_WITH(compared({{"kernel", "right"}, {"arg", "p=3"}}),
                    doctest::Contains("reference itself"));
}

TEST_CASE("trace exits with 1 on a difference, and lists the elements") {
  const Scratch scratch;
  const Words command{"trace",     scratch.write("mine.cu", attempts_source),   "--json",
                      "--against", scratch.write("right.cu", reference_source), "--kernel"};
  CHECK(run_headless(command + Words{"right"}).status == 0);
  const Outcome wrong = run_headless(command + Words{"skips_a_zero"});
  CHECK(wrong.status == 1);
  CHECK(wrong.json()["against"]["buffers"]["r"]["indices"] == nlohmann::json{0});
  CHECK(wrong.json()["findings"][0]["code"] == "differs");
}

TEST_CASE("adding in another order is rounding, and leaving a term out is not") {
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<float> terms(random.between(2, 500));
    for (float& term : terms) term = static_cast<float>(random.real(0.1, 1));
    const float forward = std::accumulate(terms.begin(), terms.end(), 0.0F);
    CHECK(differ_by_rounding(forward, std::accumulate(terms.rbegin(), terms.rend(), 0.0F), ptx::f32,
                             forward));
    CHECK_FALSE(differ_by_rounding(forward, forward - terms[0], ptx::f32, forward));
  }
  CHECK_FALSE(differ_by_rounding(1'000'000, 1'000'001, ptx::f32, 1e6));
  CHECK_FALSE(differ_by_rounding(1, HUGE_VAL, ptx::f32, 1));
}

TEST_CASE("each puzzle starts unsolved, and its answer solves it") {
  const Scratch scratch;
  for (const Puzzle& puzzle : puzzles()) {
    CAPTURE(puzzle.name);
    const std::string starter = puzzle_starter(puzzle);
    CHECK_FALSE(mentions(starter, "// Answer"));
    CHECK(puzzle_task(puzzle).ends_with('.'));
    const Subject first = kernel_subject(
        {{"source", scratch.write("a.cu", starter)}, {"puzzle", std::string(puzzle.name)}});
    CHECK(first.comparison->summary.starts_with("Not solved"));

    // The answer has been compiled as the reference already.
    Progress progress;
    auto question = std::get<ComparisonQuestion>(first.stock.back().first);
    question.own.code = question.other;
    CHECK(compare_runs(question, progress)->solved);
    if (puzzle.name != "guard") continue;
    question.own.launch.block.x = 10;
    CHECK(compare_runs(question, progress)->summary.starts_with("Not judged"));
  }
}

}  // namespace
}  // namespace dim3viz::test
