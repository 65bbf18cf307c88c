#include <nlohmann/json.hpp>

#include "launch/notation.h"
#include "tests/support/files.h"
#include "tests/support/image.h"
#include "tests/support/needs.h"
#include "tests/support/process.h"

namespace dim3viz::test {
namespace {

using Json = nlohmann::json;

TEST_CASE("check gives the H100's verdicts") {
  NEEDS(has_shared_data());
  const auto rows = read_table(shared() / "h100/launches.tsv");
  REQUIRE(rows.size() > 30);
  for (const auto& row : rows) {
    const Outcome outcome =
        run_headless({"check", "--json", "--arch", "sm_90", "--grid", row.at("grid"), "--block",
                      row.at("block"), "--shared", row.at("shared"), "--regs", row.at("regs")});
    CAPTURE(outcome.out);
    const bool accepted = row.at("result") == "cudaSuccess";
    CHECK(outcome.json()["valid"] == accepted);
    CHECK(outcome.status == (accepted ? 0 : 1));
    CHECK(mentions(outcome.out, R"("code": "registers")") ==
          (row.at("result") == "cudaErrorLaunchOutOfResources"));
  }
}

TEST_CASE("check prints its documented keys") {
  const Outcome outcome = run_headless({"check", "--json", "--arch", "sm_90", "--grid", "auto",
                                        "--block", "16x16", "--data", "76,62", "--regs", "64"});
  Json report = outcome.json();
  report["findings"][0].erase("message");
  CHECK(
      report ==
      Json::parse(
          R"({"valid": true, "arch": "sm_90", "grid": [5, 4, 1], "block": [16, 16, 1], "blocks": "20", "threads": "5120",
      "threads_per_block": 256, "warps_per_block": 8, "idle_threads": "408", "uncovered_elements": "0",
      "working_threads": "4712", "halo_threads": "0", "repeated_elements": "0", "split_warps": "31",
      "occupancy": {"blocks_per_sm": 4, "warps_per_sm": 32, "limiters": ["registers"]},
      "findings": [{"severity": "note", "code": "needs-guard"}]})"));
  CHECK(outcome.status == 0);

  const Words short_grid{"check", "--grid", "3", "--block", "256", "--data", "1000"};
  CHECK(run_headless(short_grid).status == 1);
  CHECK(run_headless(short_grid + Words{"--mapping", "grid-stride"}).status == 0);
}

TEST_CASE("export needs no display and a mistake is a good picture") {
  const Scratch scratch;
  const Outcome outcome =
      run_headless({"export", "--block", "64,64", "--theme", "dark", "--no-formulas", "--size",
                    "800x450", "-o", scratch / "A.PNG"});
  CHECK(outcome.status == 0);
  CHECK(mentions(outcome.err, "threads-per-block"));
  const Image image = read_png(scratch / "A.PNG");
  CHECK(image.size == glm::ivec2(800, 450));
  CHECK(length(image.colour({0, 0})) < 0.2F);

  for (const std::string size : {"16384x16", "16x16384", "16x16"}) {
    CHECK(run_headless({"export", "--size", size, "-o", scratch / "b.png"}).status == 0);
    CHECK(read_png(scratch / "b.png").size == glm::ivec2(parse_dim3(size)));
  }
}

TEST_CASE("what cannot be done ends with status 2 and its cause") {
  const Scratch scratch;
  const std::string out = scratch / "a.png",
                    raw = scratch.write("a_4x4x4_uint8.raw", std::string(64, 'a'));
  for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
           {{}, "There is no display"},
           {{"check", "--grid", "-4"}, "--grid: \"-4\" has a negative number"},
           {{"check", "--block", "2.5"}, "--block: \"2.5\" has a decimal point"},
           {{"check", "--grid", "99999999999"}, "too large"},
           {{"check", "--grid", "banana"}, "not made of whole numbers"},
           {{"check", "--grid", "auto"}, "Give --data"},
           {{"check", "--gird", "4"}, "--gird"},
           {{"export"}, "--output is required"},
           {{"export", "-o", scratch / "gone/a.png"}, "No such file or directory"},
           {{"export", "-o", raw + "/a.png"}, "Not a directory"},
           {{"export", "-o", scratch / "a.bmp"}, "End the name in .png"},
           {{"export", "-o", out, "--size", "16385x100"}, "16 to 16384"},
           {{"export", "-o", out, "--size", "0x0"}, "--size"},
           {{"export", "-o", out, "--renderer", "interop"}, "interop renderer is not available"},
           {{"export", "-o", out, "--select", "3,0"}, "Blocks run from (0, 0, 0) to (2, 1, 0)"},
           {{"export", "-o", out, scratch / "gone.nii"}, "gone.nii: No such file"},
           {{"info", raw, "--raw", "4,4,8:uint8"}, "take 128 bytes, but it has 64"},
           {{"info", raw, "--probe", "4,0,0"}, "outside the volume"}}) {
    const Outcome outcome = run_headless(arguments);
    INFO(outcome.err);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(mentions(outcome.err, cause));
  }
  CHECK(scratch.names().size() == 1);
}

TEST_CASE("without a GPU the CPU is used and a forced GPU path is an error") {
  const Words hidden{"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "CUDA_VISIBLE_DEVICES=-1"};
  const Json report = run(hidden + program({"doctor", "--json"})).json();
  CHECK(report["renderer"] == "cpu");
  CHECK(mentions(report["reason"].get<std::string>(), "NVIDIA"));
  CHECK(report["gpus"].empty());
  CHECK(run(hidden + program({"doctor", "--renderer", "copy"})).status == 2);
}

}  // namespace
}  // namespace dim3viz::test
