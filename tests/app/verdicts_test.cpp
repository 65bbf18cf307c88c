// The same verdict from `trace`, from `export` and in the window.

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "tests/support/desktop.h"
#include "tests/support/files.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/legibility.h"
#include "tests/support/needs.h"
#include "tests/support/process.h"
#include "views/kernel/origins.h"
#include "views/views.h"
#include "workspace/workspace.h"

namespace dim3viz::test {
namespace {

/// `alarms` are the codes of the errors and the warnings.
void check_verdict(const std::set<std::string>& alarms, const std::string& expected) {
  const std::string first = alarms.empty() ? "none" : *alarms.begin();
  CHECK((alarms.contains(expected) ? expected : first) == expected);
}

FieldValues fields_for(const std::filesystem::path& file, const Words& options) {
  FieldValues values{{"source", file.string()}};
  for (std::size_t i = 0; i < options.size(); ++i) {
    std::string& value = values[options[i].substr(2)];
    const bool is_switch = i + 1 == options.size() || options[i + 1].starts_with("--");
    value += (value.empty() ? "" : "\n") + (is_switch ? "true" : options[++i]);
  }
  if (values.contains("data")) values.try_emplace("grid", "auto");
  return values;
}

std::string all_words_of(const Subject& subject) {
  const Figure figure = draw(subject, {1280, 720});
  CHECK(first_fault(figure) == "");
  std::string all;
  for (const auto& item : figure.items) {
    if (const auto* text = std::get_if<Text>(&item.primitive)) all += text->text + " ";
  }
  return all;
}

TEST_CASE("each listed kernel gets its verdict from trace") {
  NEEDS(has_shared_data());
  const std::filesystem::path folder = shared() / "programs/kernels";
  const auto rows = read_table(folder / "expected.tsv");
  REQUIRE(rows.size() >= 34);
  for (const auto& row : rows) {
    const std::string& code = row.at("code");
    INFO(row.at("file"), " ", row.at("options"));
    const Outcome outcome =
        run_headless(Words{"trace", folder / row.at("file"), "--json"} + words(row.at("options")));
    CHECK_MESSAGE((outcome.status == 2) == (code == "refused"), outcome.err);
    if (outcome.status == 2) continue;
    const nlohmann::json report = outcome.json();
    std::set<std::string> alarms;
    for (const auto& finding : report["findings"]) {
      if (finding["severity"] != "note") alarms.insert(finding["code"].get<std::string>());
    }
    check_verdict(alarms, code);
    if (code == "none") CHECK(outcome.status == 0);
    if (code == "past-the-data") CHECK(outcome.status == 3);
  }
}

TEST_CASE("each listed kernel gets its verdict in the subject that figures show") {
  NEEDS(has_shared_data());
  const std::filesystem::path folder = shared() / "programs/kernels";
  Stock code;  // The rows of one file follow each other, and compile it once.
  for (const auto& row : read_table(folder / "expected.tsv")) {
    INFO(row.at("file"), " ", row.at("options"));
    const FieldValues values = fields_for(folder / row.at("file"), words(row.at("options")));
    if (row.at("code") == "refused") {
      CHECK_THROWS_AS(kernel_subject(values), CompileError);
      continue;
    }
    const Subject subject = kernel_subject(values, code);
    code = {{code_question(subject.scene), subject.code}};
    std::set<std::string> alarms;
    for (const Finding& finding : subject.findings) {
      if (finding.severity != Severity::note) alarms.emplace(name_of(finding.code));
    }
    check_verdict(alarms, row.at("code"));
    CHECK(mentions(all_words_of(subject), "main did not run"));
  }
}

TEST_CASE("export reports the kernel's findings with their places, and where values came from") {
  const Scratch scratch;
  const Words command{"export",         "--example", "histogram",       "--kernel",
                      "histogram_racy", "-o",        scratch / "a.json"};
  const nlohmann::json report = run_headless(command + Words{"--json"}).json();
  const nlohmann::json& race = report["findings"][0];
  CHECK(race["code"] == "race");
  CHECK(race["file"] == "histogram.cu");
  CHECK(race["related"][0]["what"] == "the other access");
  CHECK(race["related"][0]["line"] == race["line"]);
  CHECK(race["related"][1]["what"] == "the launch");
  CHECK(report["main_ran"] == false);
  CHECK(report["launch_origin"] == "file");
  CHECK(report["arguments"][0]["fill_origin"] == "file");
  CHECK(mentions(run_headless(command).err, "error [race]"));
}

TEST_CASE("the file's launch keeps the file's arguments when it is typed out") {
  const FieldValues values{{"example", "saxpy"}, {"grid", "4"}, {"block", "32"}, {"arg", "a=3"}};
  CHECK(mentions(all_origins(*kernel_subject(values).run, 0),
                 "Given: a · From the file: launch, n, x, y"));
}

TEST_CASE("the window shows a sample at once, and then the whole launch") {
  const auto blocks_run = [](const Workspace& workspace) {
    return workspace.subject().run->passes.front().trace.blocks_run;
  };
  Workspace workspace(kernel_subject({{"example", "matmul"}}), [] {});
  const auto show = [&](const std::string& side) {
    assign_all(workspace.scene(),
               {{"data", side + "," + side}, {"grid", "auto"}, {"block", "16,16"}}, "");
    workspace.scene().kernel.call.arguments = {"n=" + side};
    REQUIRE(eventually([&] { return workspace.update(); }));
    REQUIRE(workspace.subject().unfinished);
    CHECK(workspace.loading());
    CHECK(blocks_run(workspace) == 25);
  };
  show("384");
  const std::string sample = all_words_of(workspace.subject());
  CHECK(mentions(sample, "This is a sample of 25 of the 576 blocks"));
  CHECK_FALSE(mentions(sample, "left out"));
  REQUIRE(eventually([&] { return workspace.update(); }));
  CHECK(blocks_run(workspace) == 576);
  CHECK_FALSE(workspace.loading());
  CHECK_FALSE(mentions(all_words_of(workspace.subject()), "This is a sample of"));

  show("400");
  workspace.cancel_loading();
  CHECK_FALSE(workspace.update());
  CHECK_FALSE(workspace.loading());
}

}  // namespace
}  // namespace dim3viz::test
