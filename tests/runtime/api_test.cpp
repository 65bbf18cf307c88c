#include <doctest/doctest.h>

#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {

TEST_CASE("the runtime answers odd calls as an H200 does") {
  NEEDS(can_run_programs());
  const std::filesystem::path folder = checkout() / "tests/runtime/programs/api";
  int groups = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
    if (file.extension() != ".out") continue;
    ++groups;
    const ProgramOutcome outcome = run_files({folder / "main.cu", "--gpu", "H200"}, {file.stem()});
    INFO(file.stem(), "\n", outcome.err);
    CHECK(outcome.out == read_file(file));
    CHECK(outcome.report.at("exit_status") == 0);
  }
  CHECK(groups > 0);
}

}  // namespace dim3viz::test
