// Tensor cores, clusters and TMA, against what an H200 printed.

#include <fmt/format.h>

#include "base/text.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {
namespace {

std::filesystem::path tensor_programs() { return checkout() / "tests/runtime/programs/tensor"; }

TEST_CASE("tensor cores, clusters and TMA give the bytes that an H200 does") {
  NEEDS(can_run_programs());
  int groups = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(tensor_programs())) {
    if (file.extension() != ".out") continue;
    ++groups;
    const ProgramOutcome outcome =
        run_files({tensor_programs() / "main.cu", "-arch=sm_90a"}, {file.stem()});
    INFO(file.stem(), "\n", outcome.err);
    CHECK(outcome.out == read_file(file));
    CHECK(outcome.complaints().empty() ==
          (file.stem() != "tma" && file.stem() != "refused_clusters"));
    CHECK(outcome.finding("cluster-size").is_null() == (file.stem() != "refused_clusters"));
  }
  CHECK(groups == 7);
}

TEST_CASE("mistakes with clusters, TMA and wgmma are found, and their fixed twins have none") {
  NEEDS(can_run_programs());
  const Words program{tensor_programs() / "mistakes.cu", "-arch=sm_90a"};
  const std::string source = read_file(program[0]);
  unsigned number = 0, cases = 0;
  for (const std::string_view line : lines_of(source)) {
    ++number;
    const std::size_t mark = line.find("// !");
    if (mark == std::string_view::npos) continue;
    ++cases;
    const Words wanted = words(std::string(line.substr(mark + 4)));
    const ProgramOutcome wrong = run_files(program, {wanted[0], "wrong"}),
                         fixed = run_files(program, {wanted[0]});
    INFO(wanted[0], "\n", wrong.err, "\n", fixed.err);
    const nlohmann::json finding = wrong.finding(wanted[1]);
    REQUIRE_FALSE(finding.is_null());
    const auto is_here = [&](const nlohmann::json& place) {
      return place.value("line", 0U) == number;
    };
    CHECK((is_here(finding) || std::ranges::any_of(finding.at("related"), is_here)));
    CHECK(fixed.complaints() == Words{});
  }
  CHECK(cases == 10);
}

TEST_CASE("a traced kernel gets the features of sm_90a, and a tensor map that is described") {
  const auto traced = [](const std::string& more) {
    return run_headless(Words{"trace", tensor_programs() / "mistakes.cu"} +
                        words("-arch=sm_90a --grid 2 --block 128 --kernel " + more))
        .out;
  };
  CHECK(mentions(traced("unwaited_box --arg map=64x8x1:iota:int:box=32x4x1 --arg wrong=true"),
                 "before anyone has waited for that copy"));
  // nvcc does not describe a map that is not used, and so these kernels' parameters have no names.
  CHECK(mentions(traced("unwaited_product --arg param_2=1"), "starts a wgmma, and never waits"));
  CHECK(mentions(traced("ended_peer --cluster 2 --arg param_2=1"), "may have ended"));
  CHECK(mentions(traced("ended_peer --cluster 4"), "cluster-size"));
}

}  // namespace
}  // namespace dim3viz::test
