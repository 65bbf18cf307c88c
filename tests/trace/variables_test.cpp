#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "subject/kernel_run.h"
#include "tests/support/files.h"
#include "tests/support/needs.h"
#include "tests/trace/tracing.h"
#include "trace/variable_text.h"

namespace dim3viz::test {
namespace {

const std::string& variables_source() {
  static const std::string text = read_file(kernel_file("variables.cu"));
  return text;
}

unsigned line_with(std::string_view part) {
  const std::string& text = variables_source();
  REQUIRE(text.find(part) != std::string::npos);
  return 1 + static_cast<unsigned>(std::ranges::count(text.substr(0, text.find(part)), '\n'));
}

/// One block of a kernel of that file, with the variables of its thread 3 or of them all.
struct FollowedRun {
  FollowedRun(const char* kernel, std::string_view arguments, bool for_figures = false,
              unsigned threads = 8) {
    Compiled code = compiled("variables.cu", Mode::written);
    code.sources[kernel_file("variables.cu")] = variables_source();
    Progress progress;
    run = run_kernels({.code = std::make_shared<const LoadedCode>(std::move(code)),
                       .call = {kernel, words(arguments)},
                       .launch = {Dim3(1), {threads, 1, 1}},
                       .arch = arch_for(90),
                       .selected = Thread{Dim3(0), {3, 0, 0}},
                       .follows_variables = true,
                       .for_figures = for_figures},
                      progress);
    log = variable_log(run->passes[0].trace);
    REQUIRE(log != nullptr);
  }

  ValueWriter writer() const { return {*run->passes[0].program, run->passes[0].trace.state}; }

  /// All that the name took, with a semicolon between them.
  std::string values(std::string_view name, unsigned thread = 3) const {
    std::vector<std::string> texts;
    for (const HeldVariable& held : WarpVariables::history(*log, thread).values) {
      if (held.variable->name == name) texts.push_back(writer().text(held));
    }
    return fmt::to_string(fmt::join(texts, "; "));
  }

  /// The variables in scope once the line has run for the `nth` time. A star marks the fresh ones.
  std::string after(std::string_view part, unsigned nth = 1) const {
    const std::vector<Moment>& moments = run->records[0].moments;
    std::size_t at = 1;
    for (; at < moments.size(); ++at) {
      const unsigned line = run->passes[0].program->lines[moments[at].line].number;
      if (line == line_with(part) && --nth == 0) break;
    }
    REQUIRE(at < moments.size());
    return listed({*log, 0, moments[at].stretches[0], moments[at - 1].stretches[0]}, 3);
  }

  std::string listed(const WarpVariables& warp, unsigned lane) const {
    const std::vector<HeldVariable> all = warp.of(lane);
    std::vector<std::string> texts;
    for (const HeldVariable& held : all) {
      if (!is_hidden(held, all))
        texts.push_back(held.variable->name + (held.is_fresh() ? "*=" : "=") + writer().text(held));
    }
    return fmt::to_string(fmt::join(texts, " "));
  }

  std::shared_ptr<const KernelRun> run;
  const VariableLog* log = nullptr;
};

TEST_CASE("variables of every kind have their true values") {
  const FollowedRun followed("kinds", "a=32 n=32 scale=1 span.data=4 span.size=4");
  const std::map<std::string, std::string> expected{{"a", "a"},
                                                    {"n", "32"},
                                                    {"scale", "1"},
                                                    {"span", "{data = span.data, size = 4}"},
                                                    {"i", "3"},
                                                    {"seven", "7"},
                                                    {"letter", "100 'd'"},
                                                    {"wrapped", "4294967293"},
                                                    {"small", "44"},
                                                    {"wide", "-15000000000"},
                                                    {"half", "1.5"},
                                                    {"third", "0.3333333333333333"},
                                                    {"endless", "inf"},
                                                    {"p", "a + 12"},
                                                    {"pairs", "a + 12"},
                                                    {"inside", "&tile[1][3]"},
                                                    {"last", "a[31]"},
                                                    {"none", "nullptr"},
                                                    {"point", "{x = 1, y = 2, z = 3}"},
                                                    {"shape", "{x = 8, y = 1, z = 1}"},
                                                    {"table", "{{?, ?}, {3, ?}}; {{?, 7}, {3, ?}}"},
                                                    {"entry", "&table[1][0]"},
                                                    {"tile", ""}};
  for (const auto& each : expected)
    CHECK_MESSAGE(followed.values(each.first) == each.second, each.first);
}

TEST_CASE("variables of type bool are right where the debugging information has gaps") {
  const FollowedRun followed("bools", "", true);
  CHECK(followed.values("used") == "true; false");
  CHECK(followed.values("used", 1) == "false; true");
  CHECK(followed.values("later") == "true");
  CHECK(followed.values("later", 2) == "false");
}

TEST_CASE("variables are listed once for each assignment, through loops, branches and calls") {
  const FollowedRun followed("scopes", "n=7", true);
  CHECK(followed.values("sum") == "0; 5; 105; 226");
  CHECK(followed.values("j") == "0; 1; 2");
  CHECK(followed.values("i") == "3; 10; 11");
  CHECK(followed.values("n") == "7; 6; 5");
  CHECK(followed.values("once") == "5");
  CHECK(followed.values("square") == "100; 121");
  CHECK(followed.values("k") == "3; 2; 1");
  CHECK(followed.values("either") == "5; 9");
  CHECK(followed.values("either", 1) == "1; 1");
  CHECK(followed.values("total") == "1; total; 7");
}

TEST_CASE("variables have no value before they are set, nor outside their scope") {
  const FollowedRun followed("scopes", "n=7", true);
  CHECK(followed.after("int sum = 0") == "out=out n=7 i=3 sum*=0");
  CHECK(followed.after("once = 5") == "out=out n=7 sum=0 j=0 i=10 once*=5");
  CHECK(followed.after("once = 5", 2) == "out=out n=6 sum=105 j=1 i=11 once=not set");
  CHECK(followed.after("float square =") == "out=out n=7 sum=5 j=0 i=10 once=5 v*=10 square*=100");
  CHECK(followed.after("int total = 1") == "out=out n=5 i=3 sum=226 total*=1");
  CHECK(followed.after("total += more") == "out=out n=5 i=3 sum=226 total*=7 total*=total more*=6");
  CHECK(FollowedRun("forgetful", "").values("sum") == "undefined; undefined");
}

TEST_CASE("variables take bounded memory, and still have their last values") {
  const FollowedRun full("lengthy", "n=5000", true, 1024);
  CHECK(full.log->values.size() <= VariableLog::most_values + 10'000);
  CHECK(WarpVariables::history(*full.log, 1023).cut_short);
  CHECK_FALSE(WarpVariables(*full.log, 31, 100, 100).recorded());
  CHECK(full.listed({*full.log, 31, VariableLog::the_end, VariableLog::the_end}, 30) ==
        "out=out n=5000 i=1022 sum=11022");
}

TEST_CASE("variables are in the reports of trace, as lines and values") {
  using Json = nlohmann::json;
  const Scratch scratch;
  const auto traced = [&](Mode mode, const Words& more) {
    const std::string file = scratch.write("kernels.ptx", compiled("variables.cu", mode).text);
    return run_headless(Words{"trace", file, "--grid", "2", "--block", "8", "--select", "1:3"} +
                        more);
  };
  const Json all = traced(Mode::written, {"--kernel", "kinds", "--arg", "n=8", "--json"})
                       .json()["selected"]["variables"];
  CHECK(all["p"] == Json::array({{{"line", line_with("float* p =")}, {"value", "a + 12"}}}));
  CHECK(all["letter"][0]["value"] == 100);
  CHECK(all["wide"][0]["value"] == -15'000'000'000);
  CHECK(all["endless"][0]["value"] == "inf");
  CHECK(all["point"][0]["value"] == Json{{"x", 1}, {"y", 2}, {"z", 3}});
  CHECK(all["table"][1]["value"] == Json::parse("[[null, 7], [3, null]]"));
  // Without the source, nothing tells where a constant is set.
  CHECK(all["seven"][0]["value"].is_null());

  CHECK(mentions(traced(Mode::written, {"--kernel", "scopes"}).out,
                 fmt::format("j: 0, 1, 2 (line {})", line_with("j < 2"))));
  CHECK(mentions(traced(Mode::optimised, {"--kernel", "scopes"}).out,
                 "Optimised code has no named variables. Compile the PTX with -G"));
}

TEST_CASE("variables of the tiled product show its sum growing") {
  NEEDS(has_shared_data());
  const nlohmann::json all =
      run_headless({"trace", shared() / "programs/kernels/tiled.cu", "--select", "1,0:1,2", "--arg",
                    "A=64:ones", "--arg", "B=64:iota", "--json"})
          .json()["selected"]["variables"];
  CHECK(all["row"][0]["value"] == 2);
  CHECK(all["col"][0]["value"] == 5);
  REQUIRE(all["sum"].size() == 9);
  for (int terms = 0; terms <= 8; ++terms) {
    CHECK(all["sum"][terms]["value"] == 5 * terms + 4 * terms * (terms - 1));
    CHECK(all["sum"][terms]["line"] == (terms == 0 ? 11 : 17));
  }
}

}  // namespace
}  // namespace dim3viz::test
