#include <doctest/doctest.h>

#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {
namespace {

std::filesystem::path textures_file(const std::string& name) {
  return checkout() / "tests/runtime/programs/textures" / name;
}

ProgramOutcome run_textures(const std::string& job) {
  return run_files({textures_file("main.cu"), "-Wno-deprecated-declarations"}, {job});
}

TEST_CASE("arrays, textures and surfaces give an H200's results") {
  NEEDS(can_run_programs());
  const ProgramOutcome outcome = run_textures("results");
  INFO(outcome.err);
  CHECK(outcome.out == read_file(textures_file("results.out")));
  CHECK(outcome.complaints() == Words{});
}

TEST_CASE("arrays, textures and surfaces give an H200's errors") {
  NEEDS(can_run_programs());
  const ProgramOutcome outcome = run_textures("errors");
  CHECK(outcome.out == read_file(textures_file("errors.out")));
  CHECK(mentions(outcome.err, "the extent counts texels, not bytes"));
  CHECK(mentions(outcome.err, "makes a texture of host memory"));
}

TEST_CASE("arrays, textures and surfaces: a fetch of freed or unset texels is found") {
  NEEDS(can_run_programs());
  CHECK(mentions(run_textures("freed").finding("out-of-bounds").dump(), "freed"));
  CHECK(mentions(run_textures("unset").finding("uninitialised").dump(), "reads blank["));
}

}  // namespace
}  // namespace dim3viz::test
