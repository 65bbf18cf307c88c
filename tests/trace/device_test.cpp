#include "sim/device.h"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "guess/sequence.h"
#include "tests/support/files.h"
#include "tests/support/needs.h"
#include "tests/support/random.h"
#include "tests/trace/tracing.h"

namespace dim3viz::test {
namespace {

using Ints = std::vector<int>;

Ints ints_in(std::span<const std::byte> bytes) {
  Ints values(bytes.size() / sizeof(int));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

/// The first launch has one thread.
std::vector<KernelPass> lasting(Mode mode, const char* first, const Words& arguments,
                                const Words& later) {
  const Compiled& source = compiled("lasting.cu", mode);
  std::vector<Call> calls(later.size());
  std::ranges::transform(later, calls.begin(), parse_call);
  Progress progress;
  return trace_sequence(module_of(source), source.kernels, find_kernel(source.kernels, first),
                        {{.launch = {Dim3(1), Dim3(1)}}, arguments}, calls, {}, progress);
}

Ints final_ints(const std::vector<KernelPass>& passes, const char* name) {
  for (const KernelPass& pass : passes) CHECK((pass.trace.complete && pass.trace.faults.empty()));
  return ints_in(final_buffers(passes).at(name).bytes);
}

TEST_CASE("a pointer that one launch stores is valid in the next") {
  for (const Mode mode : both_modes) {
    const auto passes = lasting(mode, "keep", {"data=[1,2,3]"},
                                {"add_to_kept<<<1, 3>>>(10)", "add_to_kept<<<1, 2>>>(100)"});
    CHECK(final_ints(passes, "data") == Ints{111, 112, 13});
    CHECK(final_ints(passes, "launches") == Ints{3});
    // Each launch keeps the device as it left it.
    CHECK(ints_in(final_buffers(std::span(passes).first(2)).at("data").bytes) == Ints{11, 12, 13});
  }
}

TEST_CASE("the heap outlasts a launch, and so does a free") {
  for (const Mode mode : both_modes) {
    CHECK(final_ints(lasting(mode, "fill_heap", {"n=4"}, {"read_kept<<<1, 4>>>(4)"}), "out") ==
          Ints{0, 1, 4, 9});
    const auto passes =
        lasting(mode, "fill_heap", {"n=4"}, {"free_kept", "read_kept<<<1, 4>>>(4)"});
    CHECK(passes.at(1).trace.faults.empty());
    CHECK(mentions(passes.at(2).trace.faults.at(0).finding.cause, "has been freed"));
  }
}

TEST_CASE("virtual functions and functions' addresses outlast a launch") {
  for (const Mode mode : both_modes) {
    CHECK(final_ints(lasting(mode, "make_shapes", {}, {"measure_shapes<<<1, 3>>>(3)"}), "out") ==
          Ints{100, 50, 100});
    CHECK(final_ints(lasting(mode, "choose", {"which=0"}, {"call_chosen<<<1, 3>>>(3)"}), "out") ==
          Ints{0, 2, 4});
    CHECK(final_ints(lasting(mode, "choose", {"which=1"}, {"call_chosen<<<1, 3>>>(3)"}), "out") ==
          Ints{0, -1, -2});
  }
}

TEST_CASE(
    "two modules on one device have their own variables and functions, and share its memory") {
  const Compiled& source = compiled("lasting.cu", Mode::written);
  sim::Device device;
  const unsigned out = device.allocate("out", sizeof(int[3]), sizeof(int));
  const sim::Module &first = device.load(source.module), &second = device.load(source.module);
  const auto launch = [&](const sim::Module& module, const char* name, unsigned threads,
                          auto parameter) {
    Progress progress;
    const sim::Outcome outcome =
        device.launch(module.program(find_kernel(source.kernels, name).symbol),
                      {.launch = {Dim3(1), {threads, 1, 1}}},
                      std::as_bytes(std::span(&parameter, 1)), {}, progress);
    CHECK((outcome.finished && outcome.workers.front().faults.faults().empty()));
  };
  launch(first, "choose", 1, 0);
  launch(second, "choose", 1, 1);
  launch(first, "call_chosen", 3, sim::address::of_region(out));
  const sim::Device earlier = device.copy();
  launch(second, "call_chosen", 3, sim::address::of_region(out));
  CHECK(ints_in(earlier.memory.bytes(out)) == Ints{0, 2, 4});
  CHECK(ints_in(device.memory.bytes(out)) == Ints{0, -1, -2});
}

TEST_CASE("a plan gives its trace again, and the runner enlarges no buffer") {
  const Compiled source = [] {
    Progress progress;
    return compile({.example = "saxpy"}, progress);
  }();
  const auto module = module_of(source);
  Random random(64);
  for (int round = 0; round < 20; ++round) {
    const unsigned blocks = random.between(1, 6), n = random.between(2, blocks * 32);
    Progress progress;
    KernelPass pass =
        trace_kernel(module, find_kernel(source.kernels, "saxpy"),
                     launched({blocks, 1, 1}, {32, 1, 1}, fmt::format("n={}", n)), progress);
    const Trace again = carry_out(pass, progress);
    CHECK((pass.trace.faults.empty() && again.faults.empty()));
    for (const Buffer& buffer : pass.trace.state.buffers) {
      CHECK(std::ranges::equal(pass.trace.state.device.memory.bytes(buffer.region),
                               again.state.device.memory.bytes(buffer.region)));
    }
    REQUIRE(pass.arguments.back().grows);
    pass.arguments.back().value = std::to_string(n - 1);
    CHECK(carry_out(pass, progress).faults.at(0).finding.code == Code::out_of_bounds);
  }
}

TEST_CASE("a GPU repeats a sequence with its stored pointers, its heap and its virtual functions") {
  NEEDS(has_gpu());
  const Scratch scratch;
  const std::string file = scratch.write("lasting.ptx", compiled("lasting.cu", Mode::written).text);
  const auto on_gpu = [&](const Words& arguments, const std::string& buffer) {
    const Outcome outcome = run_headless(Words{"trace", file, "--grid", "1", "--block", "1",
                                               "--on-gpu", "--json", "--dump", scratch / "out"} +
                                         arguments);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
    CHECK_FALSE(mentions(outcome.out, "gpu-differs"));
    CHECK(outcome.json()["then"].back()["gpu"]["milliseconds"] > 0);
    const std::string bytes = read_file(scratch / ("out/" + buffer + ".gpu.bin"));
    return ints_in(std::as_bytes(std::span(bytes)));
  };
  const Words keep{"--kernel",     "keep",   "--arg",
                   "data=[1,2,3]", "--then", "add_to_kept<<<1, 3>>>(10)"};
  CHECK(on_gpu(keep, "data") == Ints{11, 12, 13});
  CHECK(on_gpu(keep, "launches") == Ints{2});
  CHECK(on_gpu({"--kernel", "fill_heap", "--arg", "n=3", "--then", "read_kept<<<1, 3>>>(3)"},
               "out") == Ints{0, 1, 4});
  CHECK(on_gpu({"--kernel", "make_shapes", "--then", "measure_shapes<<<1, 2>>>(2)"}, "out") ==
        Ints{100, 50});
}

}  // namespace
}  // namespace dim3viz::test
