#include <doctest/doctest.h>

#include <algorithm>

#include "tests/support/files.h"
#include "tests/trace/tracing.h"

namespace dim3viz::test {
namespace {

/// The line of mistakes.cu that ends in this comment.
unsigned marked(const std::string& comment) {
  const std::string text = read_file(kernel_file("mistakes.cu"));
  const std::size_t at = text.find("// " + comment + "\n");
  REQUIRE(at != std::string::npos);
  return 1 + static_cast<unsigned>(std::ranges::count(text.substr(0, at), '\n'));
}

Traced mistake(Mode mode, std::string_view kernel, unsigned blocks, unsigned threads,
               std::string_view arguments = "") {
  LaunchRequest options = launched({blocks, 1, 1}, {threads, 1, 1}, arguments);
  options.budget = 100'000;
  return trace(compiled("mistakes.cu", mode), kernel, options);
}

TEST_CASE("a mistake is reported once, at its line, with who made it") {
  const struct {
    std::string kernel;
    unsigned blocks, threads;
    std::string arguments, code, says;
  } cases[] = {
      {"endless", 1, 64, "", "budget", "100,000 warp instructions"},
      {"failed_assert", 2, 32, "n=30", "assert",
       "thread 30 of block 0 fails the assertion \"threadIdx.x < n\""},
      {"early_exit", 1, 64, "n=40", "exit-before-barrier", "thread 40 of block 0 has ended"},
      {"unset_shared", 1, 64, "", "uninitialised", "thread 32 of block 0 reads box[32]"},
      {"half_warp_sync", 1, 32, "", "race",
       "thread 0 of block 0 reads box[16], which thread 16 of block 0 writes"},
      {"zeroed_without_barrier", 1, 64, "", "race",
       "thread 32 of block 0 atomically changes bins[0]"},
      {"same_value", 1, 32, "", "same-value-writes", "the same value"},
      {"past_tile", 1, 32, "", "out-of-bounds",
       "thread 31 of block 0 reads first[32], but first has 32 elements"},
      {"past_local", 1, 1, "n=400", "out-of-bounds", "thread 0 of block 0 writes "},
      {"after_free", 1, 1, "", "out-of-bounds", "has been freed"},
      {"read_clock", 1, 32, "", "clock", "counts the warp instructions"},
      {"null_row", 1, 32, "", "out-of-bounds", "null pointer"},
      {"stranded_shuffle", 1, 32, "", "divergent-barrier", "waits in a shuffle"}};
  for (const Mode mode : both_modes) {
    for (const auto& each : cases) {
      INFO(each.kernel, ", ", name_of(mode));
      const Traced traced = mistake(mode, each.kernel, each.blocks, each.threads, each.arguments);
      CHECK(traced.codes() == each.code);
      if (traced.trace.faults.empty()) continue;
      const sim::Fault& fault = traced.trace.faults.front();
      INFO(fault.finding.message());
      CHECK(traced.program->lines[fault.site.line].number == marked(each.kernel));
      CHECK(mentions(fault.finding.message(), each.says));
    }
  }
}

TEST_CASE("lockstep, a barrier between blocks and a lock without fences order nothing") {
  for (const Mode mode : both_modes) {
    for (const auto& [kernel, blocks] :
         {std::pair{"lockstep", 1U}, {"next_block", 80}, {"lock_without_fence", 1}}) {
      INFO(std::string(kernel), ", ", name_of(mode));
      const Traced traced = mistake(mode, kernel, blocks, 32);
      REQUIRE(traced.trace.has_error());
      const sim::Fault& fault = traced.trace.faults.front();
      CHECK(fault.finding.code == Code::race);
      CHECK(traced.program->lines[fault.site.line].number == marked(kernel));
      CHECK(fault.other->thread != fault.site.thread);
    }
  }
}

TEST_CASE("a run that cannot finish is not complete") {
  for (const char* kernel : {"endless", "endless_recursion"}) {
    const Traced traced = mistake(Mode::written, kernel, 100, 32);
    CHECK(traced.codes() == "budget");
    CHECK_FALSE(traced.trace.complete);
    CHECK(traced.trace.uses.empty());
  }
}

TEST_CASE("a cancelled run stops") {
  const Compiled& source = compiled("mistakes.cu", Mode::written);
  const ptx::Kernel& kernel = find_kernel(source.kernels, "endless");
  Progress progress;
  progress.cancel();
  CHECK_THROWS_AS(trace_kernel(module_of(source), kernel, {{.budget = ~0ULL}}, progress),
                  Cancelled);
}

TEST_CASE("what the interpreter lacks is refused by name and line") {
  for (const Mode mode : both_modes) {
    for (const auto& [kernel, name] :
         {std::pair{"layered_texture", "layers or a cube without such an array from host code"},
          {"count_events", "the special register %pm0"}}) {
      const std::string message =
          "mistakes.cu:" + std::to_string(marked(kernel)) + ": The kernel uses " + name;
      CHECK_THROWS_WITH_AS(mistake(mode, kernel, 1, 1), doctest::Contains(message.c_str()),
                           sim::Unsupported);
    }
  }
}

TEST_CASE("a launch that the kernel does not allow is not run") {
  CHECK(mistake(Mode::optimised, "bounded", 1, 64).trace.complete);
  const Trace refused = mistake(Mode::optimised, "bounded", 1, 96).trace;
  CHECK(refused.launch_findings.at(0).code == Code::threads_per_block);
  CHECK(refused.blocks_run == 0);

  LaunchRequest options = launched(Dim3(1), {32, 1, 1});
  options.launch.shared = 49152;
  const Trace full = trace(compiled("mistakes.cu", Mode::optimised), "past_tile", options).trace;
  CHECK(full.launch_findings.at(0).code == Code::shared_memory);
}

TEST_CASE("lanes part at a branch and meet after it") {
  const Traced traced = mistake(Mode::written, "parity", 1, 64);
  std::map<unsigned, Traffic> lines;
  for (const unsigned line : lines_run(traced.trace, *traced.program))
    lines[traced.program->lines[line].number] = traced.trace.lines[line];
  CHECK(lines.at(marked("parity: a quarter")).mean_lanes() == 8);
  CHECK(lines.at(marked("parity: the rest")).mean_lanes() == 24);
  CHECK(lines.at(marked("parity: all")).mean_lanes() == 32);
  CHECK(lines.at(marked("parity: all")).global_stores.count == 2);
}

}  // namespace
}  // namespace dim3viz::test
