// Kernels that launch kernels, and grids that synchronise.

#include <nlohmann/json.hpp>

#include "tests/trace/families.h"

namespace dim3viz::test {
namespace {

Traced parent(Mode mode, const char* kernel, unsigned blocks, unsigned threads,
              std::string_view arguments = "") {
  return trace(compiled("children.cu", mode), kernel,
               launched({blocks, 1, 1}, {threads, 1, 1}, arguments));
}

TEST_CASE("each child grid is listed with the thread that launched it") {
  for (const Mode mode : both_modes) {
    const Traced traced = parent(mode, "rows", 2, 4, "out=64x8");
    CHECK(traced.codes() == "");
    CHECK(traced.trace.complete);
    CHECK(traced.trace.blocks_run == 2);
    REQUIRE(traced.trace.children.size() == 8);
    const ChildGrid& child = traced.trace.children[6];
    CHECK(child.kernel == "add_offset");
    CHECK(child.parent == 0);
    CHECK(child.site.thread == Thread{{1, 0, 0}, {2, 0, 0}});
    CHECK(child.launch == Launch{{3, 1, 1}, {16, 1, 1}});
    CHECK(traced.values<int>("out")[64 * 6 + 46] == 1052);
    // One for each of the children's warps: the parents load nothing.
    CHECK(traced.trace.total().global_loads.count == 1 + 1 + 2 + 2 + 3 + 3 + 3 + 4);
  }
}

TEST_CASE("trace reports child grids") {
  const Scratch scratch;
  const Words command{
      "trace",    scratch.write("children.ptx", compiled("children.cu", Mode::written).text),
      "--kernel", "tails",
      "--grid",   "2",
      "--block",  "1"};
  CHECK(mentions(run_headless(command).out, "append_twice: 2 grids, 2 threads"));
  const auto children = run_headless(command + Words{"--json"}).json()["children"];
  REQUIRE(children.size() == 6);
  CHECK(children[1]["kernel"] == "append");
  CHECK(children[1]["launched_by"]["child_grid"] == 1);
}

TEST_CASE("tail launches run last and in order, each after its own children") {
  for (const Mode mode : both_modes) {
    const Traced traced = parent(mode, "tails", 2, 1);
    CHECK(traced.codes() == "");
    CHECK(traced.values<int>("log")[0] == 12345);
    std::vector<unsigned> parents;
    std::ranges::transform(traced.trace.children, std::back_inserter(parents), &ChildGrid::parent);
    CHECK(parents == std::vector<unsigned>{0, 1, 0, 3, 0, 0});
  }
}

TEST_CASE("a parent's shared memory does not count that of its children") {
  const Traced traced = parent(Mode::written, "in_order", 1, 128);
  CHECK(traced.program->static_shared == 0);
  CHECK_FALSE(traced.program->uses_dynamic_shared);
  CHECK(traced.codes() == "");
}

TEST_CASE("an illegal child does not run, and its thread is told so once") {
  for (const Mode mode : both_modes) {
    const Traced traced = parent(mode, "illegal_child", 1, 1, "blocks=0 threads=1 shared=0");
    CHECK(traced.trace.children.empty());
    CHECK(traced.values<int>("errors") == std::vector{9, 9, 0});
    CHECK(traced.trace.printed.text == "invalid configuration argument\n");
  }
}

TEST_CASE("mistakes with child grids are found") {
  check_mistakes(
      "children.cu",
      {{"illegal_child", 1, 1, "blocks=1 threads=2000 shared=0", "child-launch",
        "launch add_offset"},
       {"illegal_child", 1, 1, "blocks=1 threads=1 shared=60000", "child-launch", "shared memory"},
       {"illegal_child", 1, 1, "blocks=2000000000 threads=1 shared=0", "budget", "2^27 threads"},
       {"descend", 1, 1, "depth=0 deepest=2048", "", ""},
       {"descend", 1, 1, "depth=0 deepest=3000", "child-launch", "of child grid 2048 fails"},
       {"many_children", 1, 1, "n=2049", "pending-launches", "already launched 2,048"},
       {"many_children", 1, 1, "n=70000", "budget pending-launches", "65,536 child grids"},
       {"local_argument", 1, 1, "", "child-launch", "local or shared memory"},
       {"reads_too_soon", 1, 1, "out=2", "race", "of child grid 1 writes out[0]"},
       {"no_barrier", 1, 64, "", "race", "thread 0 of block 0 of child grid 1 reads out[0]"}});
  const Traced rivals = parent(Mode::optimised, "rival_children", 2, 1);
  REQUIRE(rivals.codes() == "race");
  CHECK(rivals.trace.faults[0].site.grid == 2);
  CHECK(rivals.trace.faults[0].other->grid == 1);
}

TEST_CASE("blocks take turns between the barriers of their grid") {
  struct Turns : sim::Observer {
    void entered(const sim::Block& block) override { text += std::to_string(block.index.x); }
    void synchronised(const sim::Synchronisation& event) override {
      if (event.whole_grid) text += '|';
    }
    std::string text;
  };
  LaunchRequest options = launched({3, 1, 1}, {64, 1, 1}, "steps=1");
  options.recorders.emplace_back([](const DeviceState&) { return std::make_shared<Turns>(); });
  for (const Mode mode : both_modes) {
    const Traced traced = trace(compiled("grids.cu", mode), "smooth", options);
    CHECK(traced.trace.recorded<Turns>().at(0)->text == "0120|1|2|0|1|2|");
    CHECK(traced.trace.cooperative);
    CHECK(traced.program->dimensions == 1);
    CHECK(traced.trace.complete);
    CHECK(traced.trace.total().atomics.count == 0);
  }
}

TEST_CASE("mistakes with a grid's barriers are found") {
  check_mistakes("grids.cu",
                 {{"one_sync_short", 2, 32, "", "race", "Blocks run in any order"},
                  {"block_skips_sync", 3, 32, "", "divergent-barrier", "1 block has ended"},
                  {"block_skips_sync", 265, 1024, "", "cooperative-launch", "at most 264"}});
  const Trace unsynchronised =
      trace(compiled("grids.cu", Mode::optimised), "only_ranks", launched({5000, 1, 1}, Dim3(1)))
          .trace;
  CHECK(unsynchronised.complete);
  CHECK_FALSE(unsynchronised.cooperative);
}

}  // namespace
}  // namespace dim3viz::test
