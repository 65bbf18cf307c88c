#include <doctest/doctest.h>

#include <sstream>

#include "recording/file.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {
namespace {

/// By name, the two times that the program printed.
std::map<std::string, std::pair<double, double>> printed_times(const std::string& output) {
  std::map<std::string, std::pair<double, double>> times;
  std::istringstream lines(output);
  for (std::string name; lines >> name;) lines >> times[name].first >> times[name].second;
  return times;
}

void check_modelled_report(const SourceProgram& program, const ProgramOutcome& outcome) {
  CHECK(mentions(outcome.err, "Modelled times on the H100"));
  CHECK(std::ranges::count_if(outcome.report["findings"], [](const nlohmann::json& finding) {
          return mentions(finding.dump(), "times that are modelled") && finding["count"] == 1;
        }) == 1);
  const nlohmann::json &strided = outcome.report["launches"][0]["modelled"],
                       &coalesced = outcome.report["launches"][1]["modelled"];
  CHECK(strided["microseconds"] > coalesced["microseconds"]);
  CHECK(strided["file"] == "program.cu");
  CHECK(strided["line"] == program.line_of("out[i] = in["));
  CHECK(outcome.report["launches"][9]["repeated"] == true);
  // The journal's schedule is the one that the program was told.
  const double between = 1000 * printed_times(outcome.out)["coalescing"].first;
  CHECK(between > strided["microseconds"].get<double>());
  CHECK(between < strided["microseconds"].get<double>() + 6);
}

void check_modelled_activity(const Recording& recording) {
  const Activity& activity = *recording.modelled;
  std::size_t linked = 0;
  for (const timed::Span& span : activity.spans) {
    if (span.kind == timed::Span::kernel &&
        recording.events.at(span.recorded).launched->kernel == activity.names[span.name])
      ++linked;
  }
  CHECK(linked == recording.counts.launches);
  CHECK(activity.graphs.size() == 1);
  CHECK(std::ranges::count(activity.waits, timed::Wait::graph_edge, &timed::Wait::reason) == 19);
  CHECK(std::ranges::count(activity.names, "h_plain to d_in") == 1);
  CHECK(std::ranges::count(activity.names, "stop") == 1);
  CHECK(activity.races.empty());
}

}  // namespace

// One case, so that the program is built once.
TEST_CASE("modelled times put a course's comparisons the right way round, and survive a crash") {
  NEEDS(can_run_programs());
  const SourceProgram program(read_file(checkout() / "tests/runtime/programs/times.cu"));
  const std::string file = program.folder / "run.recording";

  const ProgramOutcome outcome = program.run({"comparisons"}, {"--record", file});
  auto times = printed_times(outcome.out);
  REQUIRE(times.size() == 5);
  for (const auto& each : times)
    CHECK_MESSAGE(each.second.first > 1.2 * each.second.second, each.first);
  CHECK(program.run({"comparisons"}, {"--fast"}).out == outcome.out);
  check_modelled_report(program, outcome);
  check_modelled_activity(load_recording(file));

  const ProgramOutcome host = program.run({"host"});
  times = printed_times(host.out);
  CHECK(times["host"].first > 1);
  CHECK(times["host"].second < 0.1);
  CHECK(std::ranges::count_if(host.report["findings"], [&](const nlohmann::json& finding) {
          return finding["code"] == "clock" && finding["line"] == program.line_of("// chrono");
        }) == 1);

  CHECK(program.run({"crash"}, {"--record", file}).report["ending"] == "killed");
  const Activity crashed = *load_recording(file).modelled;
  const auto name_of_span = [&](std::uint32_t span) {
    return crashed.names[crashed.spans[span].name];
  };
  REQUIRE(crashed.races.size() == 2);
  CHECK(name_of_span(crashed.races[0].first) == "mark");
  CHECK(name_of_span(crashed.races[0].second) == "d_out to h_pinned");
  CHECK(name_of_span(crashed.races[1].second) == "the host uses h_pinned");
  CHECK(std::ranges::count(crashed.spans, timed::Span::event, &timed::Span::kind) == 1);
}

}  // namespace dim3viz::test
