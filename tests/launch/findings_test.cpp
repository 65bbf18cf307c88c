#include "launch/check.h"
#include "launch/correction.h"
#include "launch/notation.h"
#include "launch/occupancy.h"
#include "tests/support/files.h"
#include "tests/support/needs.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

Launch launch(const char* grid, const char* block, unsigned shared = 0, unsigned regs = 0) {
  return {.grid = parse_dim3(grid), .block = parse_dim3(block), .shared = shared, .regs = regs};
}

/// "code: message" for each finding.
doctest::String report(const Launch& launch, const char* data = nullptr, int capability = 90) {
  std::string text;
  for (const Finding& finding :
       check(launch, arch_for(capability),
             data != nullptr ? std::optional(Data{parse_size(data)}) : std::nullopt)) {
    text += std::string(name_of(finding.code)) + ": " + finding.message() + "\n";
  }
  return text.c_str();
}

using doctest::Contains;

TEST_CASE("each classic mistake is named and corrected") {
  CHECK(report(launch("1", "64,64")) ==
        Contains("threads-per-block: Block 64 × 64 has 4096 threads, but sm_90 allows at most 1024 "
                 "per block. Use grid 2 × 2 with block 32 × 32."));
  CHECK(report(launch("1", "1,1,256")) ==
        Contains("block-dimension: blockDim.z is 256, but sm_90 allows at most 64. Use grid 1 × 1 "
                 "× 4 with block 1 × 1 × 64."));
  CHECK(report(launch("1,65536", "32")) ==
        Contains("grid-dimension: gridDim.y is 65536, but sm_90 allows at most 65535."));
  CHECK(report(launch("5,0", "32,32"), "160,20") == Contains("zero-dimension: gridDim.y is 0"));
  CHECK(report(launch("3", "256"), "1000") ==
        Contains(
            "uncovered: No thread reaches 232 of the 1,000 elements: the grid spans 768, but the "
            "data spans 1000. Use grid 4 with block 256."));
  CHECK(report(launch("4", "78,16"), "256,16") == Contains("Use grid 4 with block 64 × 16."));
  CHECK(report(launch("256", "4096"), "1048576") ==
        Contains("swapped-arguments: The grid and the block look swapped: the order is <<<grid, "
                 "block>>>. Use grid 4096 with block 256."));
  CHECK(report(launch("32,4", "16,16"), "64,512") == Contains("swapped-axes"));
  CHECK(report(launch("5000000", "512")) == Contains("overflows an int from block 4194304 on"));
  CHECK(report(launch("1", "512", 0, 162)) ==
        Contains("registers: At 162 registers each, at most 384 threads"));
  CHECK(report(launch("1", "32", 98304)) == Contains("shared-opt-in"));
  CHECK(report(launch("1", "32", 232449)) == Contains("shared-memory"));
  CHECK(report(launch("1", "7,5,3")) ==
        Contains("partial-warp: Each block's last warp uses 9 of its 32 lanes."));
  CHECK(report(launch("5,4", "16,16"), "76,62") ==
        Contains("needs-guard: The launch has 408 threads past"));
}

TEST_CASE("a sound launch has no findings") {
  CHECK(report(launch("4096", "256"), "1048576") == "");
  CHECK(report(launch("4194304", "512")) == "");  // Its last index is INT_MAX.
}

TEST_CASE("limits follow the architecture") {
  CHECK(report(launch("4,4,2", "32"), nullptr, 13) ==
        Contains("gridDim.z is 2, but sm_13 allows at most 1."));
  CHECK(report(launch("1", "32,32"), nullptr, 13) == Contains("at most 512 per block"));
  CHECK(report(launch("1", "32", 16385), nullptr, 10) == Contains("shared-memory"));
  CHECK(report(launch("65536", "32"), nullptr, 21) == Contains("at most 65535"));
  CHECK(report(launch("1", "32", 0, 64), nullptr, 30) == Contains("at most 63"));
  CHECK(report(launch("65536", "1024"), nullptr, 30) == "");
}

TEST_CASE("a launch has an error exactly when it is illegal and its correction never has") {
  Random random(4);
  for (int round = 0; round < 5000; ++round) {
    const Arch& arch =
        architectures()[random.between(0, static_cast<unsigned>(architectures().size()) - 1)];
    const Launch asked{
        .grid = random.size({4294967295U, 200000, 200000}) - Dim3(random.between(0, 9) == 0),
        .block = random.size({4096, 2048, 256}),
        .shared = random.chance() ? 0 : random.between(0, 300000),
        .regs = random.chance() ? 0 : random.between(1, 300),
        .opt_in = random.chance()};
    const auto findings = check(asked, arch, std::nullopt);
    CHECK(is_legal(asked, arch) ==
          (findings.empty() || findings.front().severity != Severity::error));
    const Launch better = corrected(asked, arch, std::nullopt);
    CHECK(is_legal(better, arch));
    CHECK((better == asked) == is_legal(asked, arch));
  }
}

TEST_CASE("occupancy agrees with the H100") {
  NEEDS(has_shared_data());
  const auto rows = read_table(shared() / "h100/occupancy.tsv");
  REQUIRE(rows.size() > 400);
  for (const auto& row : rows) {
    INFO(row.at("block"), " threads, ", row.at("regs"), " registers, ", row.at("shared"), " bytes");
    const Launch asked{.block = parse_dim3(row.at("block")),
                       .shared = parse_unsigned(row.at("shared")),
                       .regs = parse_unsigned(row.at("regs")),
                       .opt_in = true};
    CHECK(occupancy(asked, arch_for(90)).value_or(Occupancy{.blocks_per_sm = 999}).blocks_per_sm ==
          parse_unsigned(row.at("blocks_per_sm")));
  }
}

}  // namespace
}  // namespace dim3viz::test
