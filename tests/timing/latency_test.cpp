#include <doctest/doctest.h>

#include <numeric>

#include "tests/support/files.h"
#include "tests/support/image.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/legibility.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "views/latency/sm_case.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

TEST_CASE("latency: the loop uses the slots that Little's law predicts") {
  Random random(17);
  for (int round = 0; round < 40; ++round) {
    const unsigned each = random.between(1, 16), loads = random.between(1, 8),
                   arithmetic = random.between(1, 64), latency = random.between(50, 1000);
    INFO(each, " warps, ", loads, " loads, ", arithmetic, " instructions, latency ", latency);
    const double expected =
        std::min(1.0, 1.0 * each * loads * (1 + arithmetic) / (latency + loads * arithmetic));
    const SmHistory history =
        run_sm(textbook_loop(loads, arithmetic), {.resident_blocks = 4 * each, .latency = latency});
    CHECK(std::abs(history.used - expected) < 0.02);
  }
}

WarpProgram random_warp_program(Random& random, unsigned barriers) {
  WarpProgram program;
  for (unsigned part = 0; part <= barriers; ++part) {
    for (unsigned left = random.between(1, 30); left > 0; --left) {
      WarpInstruction instruction{static_cast<WarpInstruction::Kind>(random.between(0, 3))};
      if (instruction.kind >= WarpInstruction::shared)
        instruction.passes = static_cast<std::uint8_t>(random.between(1, 32));
      if (instruction.kind == WarpInstruction::global) instruction.sectors = instruction.passes;
      instruction.stores = instruction.kind >= WarpInstruction::shared && random.chance();
      // Each has a line of its own, by which it can be found again.
      instruction.line = static_cast<unsigned>(program.size()) + 1;
      if (!program.empty() && random.chance())
        instruction.needs[0] = static_cast<std::uint16_t>(random.between(0, instruction.line - 2));
      program.push_back(instruction);
    }
    if (part < barriers) program.push_back({WarpInstruction::barrier});
  }
  return program;
}

TEST_CASE("latency: every instruction issues once, and no slot is idle while a warp is ready") {
  Random random(18);
  for (int round = 0; round < 20; ++round) {
    CAPTURE(round);
    BlockProgram block;
    std::size_t instructions = 0;
    for (unsigned left = random.between(1, 5); left > 0; --left)
      instructions +=
          block.warps.emplace_back(random_warp_program(random, random.between(0, 2))).size();
    const SmHistory history =
        run_sm(block, {.resident_blocks = 2, .blocks = 3, .latency = 60, .cycles_per_sector = 0.5});
    CHECK(std::accumulate(history.issued.begin(), history.issued.end(), std::size_t{0}) ==
          3 * instructions);
    int broken = 0;
    for (unsigned cycle = 0; cycle < history.last; ++cycle) {
      std::array<int, 4> issuing{}, ready{};
      for (std::size_t warp = 0; warp < history.warps.size(); ++warp) {
        const WarpState state =
            std::ranges::upper_bound(history.warps[warp], cycle, {}, &SmHistory::Run::end)->state;
        issuing.at(warp % 4) += state == WarpState::issuing ? 1 : 0;
        ready.at(warp % 4) += state == WarpState::ready ? 1 : 0;
      }
      for (std::size_t i = 0; i < 4; ++i)
        broken += issuing[i] > 1 || (issuing[i] == 0 && ready[i] > 0) ? 1 : 0;
      broken += std::accumulate(issuing.begin(), issuing.end(), 0) != history.issued[cycle] ? 1 : 0;
    }
    CHECK(broken == 0);
  }
}

TEST_CASE("latency: hoisting loads keeps each instruction after what it needs") {
  Random random(19);
  for (int round = 0; round < 50; ++round) {
    const WarpProgram before = random_warp_program(random, 0);
    WarpProgram after = before;
    hoist_loads(after);
    REQUIRE(after.size() == before.size());
    for (std::size_t i = 0; i < after.size(); ++i) {
      const std::uint16_t need = before[after[i].line - 1].needs[0], moved = after[i].needs[0];
      if (need != WarpInstruction::nothing) CHECK((moved < i && after[moved].line == need + 1U));
      if (after[i].kind == WarpInstruction::branch) CHECK(after[i].line == i + 1);
    }
  }
}

TEST_CASE("latency: a kernel's own dependences, barriers and occupancy decide its picture") {
  const Scratch scratch;
  const std::string file = scratch.write("chase.cu", R"(
__global__ void chained(const int* next, int* out) {
  int at = threadIdx.x;
  for (int i = 0; i < 4; ++i) at = next[at % 32 + 32 * i];
  out[threadIdx.x] = at;
}
__global__ void apart(const int* next, int* out) {
  int sum = 0;
  for (int i = 0; i < 4; ++i) sum += next[threadIdx.x + 32 * i];
  out[threadIdx.x] = sum;
}
__global__ void crowded(const int* next, int* out) {
  __shared__ int tile[12000];
  tile[threadIdx.x] = next[threadIdx.x];
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
})");
  const auto subject_for = [&](const char* kernel, const char* grid, const char* block) {
    return kernel_subject({{"source", file},
                           {"kernel", kernel},
                           {"view", "latency"},
                           {"grid", grid},
                           {"block", block},
                           {"arg", "next=128:iota"},
                           {"latency", "500"}});
  };
  const auto waits_of = [](const Subject& subject) {
    const SmCase sm = *sm_case_of(subject);
    return run_sm(*sm.program, sm.setup).last / 500;
  };
  const Subject chained = subject_for("chained", "1", "32");
  CHECK(waits_of(chained) == 4);
  CHECK(waits_of(subject_for("apart", "1", "32")) == 1);
  std::string words = words_of(draw(chained, {1920, 720}));
  CHECK(mentions(words, "waiting on memory, from line 4"));
  CHECK(mentions(words, "not a measurement"));

  const Subject crowded = subject_for("crowded", "700", "64");
  CHECK(sm_case_of(crowded)->setup.resident_blocks == 4);
  CHECK(mentions(words_of(draw(crowded, {1280, 720})), "at a barrier"));
}

TEST_CASE(
    "latency: the figure is legible at the ends of its sliders, and says that it is a model") {
  for (FieldValues values : std::vector<FieldValues>{
           {{"resident-warps", "1"}, {"cycles", "20"}, {"latency", "10"}},
           {{"resident-warps", "64"}, {"independent-loads", "8"}, {"arithmetic-per-load", "64"}},
           {{"resident-warps", "64"}, {"gpu", "T4"}, {"bare", "true"}},
           {{"example", "reduction"},
            {"kernel", "sum_sequential"},
            {"resident-blocks", "32"},
            {"beside", "--simple-loop"}},
           {{"example", "matmul"},
            {"kernel", "matmul_tiled"},
            {"from-cycle", "40000"},
            {"cycles", "100"}}}) {
    values["view"] = "latency";
    const Subject subject = kernel_subject(values);
    for (const glm::ivec2 size : {glm::ivec2(960, 720), {1280, 720}}) {
      const Figure figure = draw(subject, size);
      CHECK(first_fault(figure) == "");
      CHECK(mentions(words_of(figure), values.contains("bare") ? "Modelled" : "A model"));
    }
  }
}

}  // namespace
}  // namespace dim3viz::test
