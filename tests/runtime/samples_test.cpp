// Whole programs against what an H200 printed, and mistakes against the findings that they must
// get.

#include "base/text.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {
namespace {

ProgramOutcome run_sample(const std::filesystem::path& file) {
  Words command{file};
  const std::string text = read_file(file);
  constexpr std::string_view mark = "// nvcc:";
  if (const std::size_t at = text.find(mark); at != std::string::npos)
    command =
        command + words(text.substr(at + mark.size(), text.find('\n', at) - at - mark.size()));
  return run_files(command);
}

/// Every third program from this one on, so that the cases can run side by side.
void check_right_programs(std::size_t first) {
  NEEDS(has_shared_data() && can_run_programs());
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(shared() / "programs/right")) {
    if (entry.path().extension() == ".cu") files.insert(entry);
  }
  REQUIRE(files.size() >= 10);
  std::size_t place = 0;
  for (std::filesystem::path file : files) {
    if (place++ % 3 != first) continue;
    const ProgramOutcome outcome = run_sample(file);
    INFO(file.string(), "\n", outcome.err);
    const bool fails_on_purpose = file.stem() == "error_codes" || file.stem() == "saxpy_events";
    CHECK(outcome.out == read_file(file.replace_extension(".out")));
    CHECK(outcome.complaints().empty() != fails_on_purpose);
    CHECK(outcome.finding("api-error").is_null() != fails_on_purpose);
    CHECK(outcome.status == (fails_on_purpose ? 1 : 0));
  }
}

void check_wrong_programs(std::size_t first) {
  NEEDS(has_shared_data() && can_run_programs());
  const std::filesystem::path folder = shared() / "programs/mistakes";
  const auto rows = read_table(folder / "expected.tsv");
  REQUIRE(rows.size() >= 13);
  for (std::size_t i = first; i < rows.size(); i += 3) {
    const auto& row = rows[i];
    const ProgramOutcome wrong = run_sample(folder / (row.at("program") + ".cu"));
    const ProgramOutcome fixed = run_sample(folder / (row.at("program") + "_fixed.cu"));
    INFO(row.at("program"), "\n", wrong.err, "\n", fixed.err);
    const auto names_a_line = [&](const nlohmann::json& place) {
      return std::ranges::count(words(row.at("line")), std::to_string(place.value("line", 0))) > 0;
    };
    CHECK(std::ranges::any_of(wrong.report.at("findings"), [&](const nlohmann::json& finding) {
      return std::ranges::count(words(row.at("code")), finding.at("code").get<std::string>()) > 0 &&
             (names_a_line(finding) || std::ranges::any_of(finding.at("related"), names_a_line));
    }));
    CHECK(fixed.complaints() == Words{});
    CHECK(fixed.status == 0);
  }
}

TEST_CASE("right programs print what a GPU printed, part 1") { check_right_programs(0); }
TEST_CASE("right programs print what a GPU printed, part 2") { check_right_programs(1); }
TEST_CASE("right programs print what a GPU printed, part 3") { check_right_programs(2); }

TEST_CASE("programs for tensor cores, clusters and TMA print what a GPU printed") {
  NEEDS(has_shared_data() && can_run_programs());
  int programs = 0;
  for (std::filesystem::path file :
       std::filesystem::directory_iterator(shared() / "programs/tensor")) {
    if (file.extension() != ".cu") continue;
    ++programs;
    const ProgramOutcome outcome = run_sample(file);
    INFO(file.string(), "\n", outcome.err);
    CHECK(outcome.out == read_file(file.replace_extension(".out")));
    CHECK(outcome.complaints() == Words{});
  }
  CHECK(programs >= 5);
}

TEST_CASE("a program's mistake is found at its line and its fixed twin has none, part 1") {
  check_wrong_programs(0);
}
TEST_CASE("a program's mistake is found at its line and its fixed twin has none, part 2") {
  check_wrong_programs(1);
}
TEST_CASE("a program's mistake is found at its line and its fixed twin has none, part 3") {
  check_wrong_programs(2);
}

}  // namespace
}  // namespace dim3viz::test
