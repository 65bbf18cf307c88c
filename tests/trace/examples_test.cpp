#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "tests/support/files.h"
#include "tests/trace/tracing.h"

namespace dim3viz::test {
namespace {

Compiled example(const std::string& name, Mode mode = Mode::written) {
  Progress progress;
  return compile({.example = name, .mode = mode}, progress);
}

Traced as_written(const Compiled& source, std::string_view name) {
  const ptx::Kernel& kernel = find_kernel(source.kernels, name);
  return trace(
      source, name,
      {{.launch = written_launch(source, kernel).value()}, written_arguments(source, kernel)});
}

TEST_CASE("every example is built in, with its source and resources but no path of ours") {
  CHECK(example_names().size() >= 8);
  for (const std::string& name : example_names()) {
    for (const Mode mode : both_modes) {
      INFO(name);
      CHECK_FALSE(needs_nvcc({.example = name, .mode = mode}));
      const Compiled source = example(name, mode);
      CHECK(source.mode() == mode);
      CHECK(source.read.empty());
      CHECK(source.resources.size() == source.kernels.size());
      for (const auto& [number, path] : source.module.files)
        CHECK((source.sources.contains(path) || path.starts_with("/usr/local/cuda/include/")));
      for (const auto& [section, bytes] : source.module.sections)
        CHECK_FALSE(mentions(std::string(bytes.begin(), bytes.end()), "assets/examples"));
      for (const auto line : std::views::split(source.sources.at(name + ".cu"), '\n'))
        CHECK(line.size() < 60);
    }
  }
  CHECK(needs_nvcc({.example = "matmul", .definitions = {"TILE=2"}}));
  CHECK_THROWS_WITH(example("none"), doctest::Contains("saxpy"));
}

TEST_CASE("the examples' own launches run cleanly, and compute what they say") {
  for (const Mode mode : both_modes) {
    for (const char* name :
         {"saxpy", "reduction", "scan", "bitonic", "matmul", "transpose", "stencil", "histogram"}) {
      const Compiled source = example(name, mode);
      for (const ptx::Kernel& kernel : source.kernels) {
        INFO(kernel.name);
        CHECK(as_written(source, kernel.name).trace.has_error() ==
              (kernel.name == "histogram_racy"));
      }
    }
    for (const char* kernel : {"scan_kogge_stone", "scan_brent_kung"}) {
      const Traced scan = as_written(example("scan", mode), kernel);
      std::vector<int> sums = scan.values<int>("in");
      std::partial_sum(sums.begin(), sums.end(), sums.begin());
      CHECK(sums.back() == 49);
      CHECK(scan.values<int>("out") == sums);
    }
    for (const char* kernel : {"bitonic_sort", "odd_even_sort"}) {
      const auto keys = as_written(example("bitonic", mode), kernel).values<int>("keys");
      CHECK(std::ranges::is_sorted(keys));
      CHECK(keys.front() < keys.back());
    }
    for (const char* kernel : {"sum_interleaved", "sum_sequential"})
      CHECK(as_written(example("reduction", mode), kernel).values<int>("sums") ==
            std::vector{43, 47});
    const Compiled matmul = example("matmul", mode), stencil = example("stencil", mode);
    CHECK(as_written(matmul, "matmul_tiled").values<float>("c") ==
          as_written(matmul, "matmul_naive").values<float>("c"));
    CHECK(as_written(stencil, "stencil_shared").values<int>("out") ==
          as_written(stencil, "stencil_naive").values<int>("out"));
  }
}

TEST_CASE("a PTX file has its registers whatever its comments hold") {
  const Scratch scratch;
  const Compiled original = example("saxpy", Mode::optimised);
  Progress progress;
  const Compiled copy =
      compile({.file = scratch.write("a.ptx", "// Übung 1\n" + original.text)}, progress);
  const std::string& symbol = original.kernels.front().symbol;
  CHECK(copy.resources.at(symbol).registers == original.resources.at(symbol).registers);
}

TEST_CASE("a kernel's shared arrays have their declared shapes") {
  for (const Mode mode : both_modes) {
    const Compiled source = example("transpose", mode);
    const ptx::Kernel& kernel = find_kernel(source.kernels, "transpose_padded");
    REQUIRE(kernel.shared.size() == 1);
    CHECK(kernel.shared[0].name == "tile");
    CHECK(kernel.shared[0].element.name == "float");
    CHECK(kernel.shared[0].extents == std::vector<std::uint64_t>{16, 17});
    CHECK(source.resources.at(kernel.symbol).static_shared == 16 * 17 * 4);
    CHECK(source.resources.at(kernel.symbol).registers > 0);
  }
}

}  // namespace
}  // namespace dim3viz::test
