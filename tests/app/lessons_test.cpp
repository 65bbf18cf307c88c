#include <nlohmann/json.hpp>

#include "lesson/library.h"
#include "lesson/slide.h"
#include "tests/support/desktop.h"
#include "tests/support/needs.h"

namespace dim3viz::test {
namespace {

Outcome exported_lesson(const Words& options) {
  return run_headless(Words{"export", "--size", "320x180"} + options);
}

TEST_CASE("a lesson exports as numbered pictures and each page reopens") {
  const Scratch scratch;
  REQUIRE(exported_lesson({"--lesson", "Warps", "--theme", "dark", "-o", scratch / "w-%d.png"})
              .status == 0);
  CHECK(scratch.names() ==
        Words{"w-01.png", "w-02.png", "w-03.png", "w-04.png", "w-05.png", "w-06.png", "w-07.png"});
  const Outcome first =
      exported_lesson({"--lesson", "warps", "--theme", "dark", "-o", scratch / "a.png"});
  CHECK(mentions(first.err, "page 2 of 7"));
  CHECK(read_png(scratch / "a.png") == read_png(scratch / "w-02.png"));
  exported_lesson({scratch / "w-05.png", "-o", scratch / "a.png"});
  CHECK(read_png(scratch / "a.png") == read_png(scratch / "w-05.png"));
  exported_lesson({"--lesson", "warps", "--page", "4", "--theme", "dark", "-o", scratch / "a.png"});
  CHECK(read_png(scratch / "a.png") == read_png(scratch / "w-04.png"));
}

TEST_CASE("a lesson's file exports as one PDF with a page for each question and answer") {
  NEEDS(has_program("pdftotext"));
  const Scratch scratch;
  REQUIRE(exported_lesson({"--lesson", "warps", "-o", scratch / "mine.lesson"}).status == 0);
  REQUIRE(exported_lesson({scratch / "mine.lesson", "-o", scratch / "a.pdf"}).status == 0);
  const std::string text = run({"pdftotext", scratch / "a.pdf", "-"}).out;
  CHECK(std::ranges::count(text, '\f') == 7);
  CHECK(text.find("How many warps") < text.find('\f'));
  CHECK(text.find("make 4 warps") > text.find('\f'));
  CHECK(mentions(text, "make 4 warps"));
}

TEST_CASE("a lesson that cannot be exported says why and leaves no page") {
  const Scratch scratch, out;
  const std::string file =
      scratch.write("a.lesson", R"({"lesson": 1, "steps": [{}, {"scene": {"file": "gone.nii"}}]})");
  for (const auto& [options, cause] : std::vector<std::pair<Words, const char*>>{
           {{file}, "Step 2"},
           {{"--lesson", "wraps"}, "dim3, warps"},
           {{"--lesson", "warps", "--page", "8"}, "Use 1 to 7"},
           {{"--lesson", "warps", file}, "without another FILE"},
           {{"--page", "1"}, "Add --lesson"}}) {
    const Outcome outcome = exported_lesson(options + Words{"-o", out / "%d.png"});
    CHECK(outcome.status == 2);
    CHECK_MESSAGE(mentions(outcome.err, cause), outcome.err);
  }
  CHECK(out.names().empty());
}

TEST_CASE("the interop figure times the CPU and is honest about the rest") {
  const Scratch scratch;
  REQUIRE(run(Words{"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "CUDA_VISIBLE_DEVICES=-1"} +
              program({"export", "--view", "interop", "-o", scratch / "a.svg"}))
              .status == 0);
  const std::string svg = read_file(scratch / "a.svg");
  for (const char* part : {"Not on this machine", " ms<", "CPU threads", "no display"})
    CHECK_MESSAGE(mentions(svg, part), part);
}

TEST_CASE("--select takes an assert's message") {
  const Scratch scratch;
  const auto select = [&](const std::string& thread) {
    return run_headless({"export", "--grid", "94,94,6", "--block", "64", "-o", scratch / "a.json",
                         "--select",
                         "k.cu:5: f(): block: [7,8,5], thread: " + thread + " Assertion"});
  };
  REQUIRE(select("[31,0,0]").status == 0);
  const auto scene = nlohmann::json::parse(read_file(scratch / "a.json"));
  CHECK(scene["select"] == "7,8,5:31,0,0");
  CHECK(scene["focus"] == "thread");
  CHECK(mentions(select("[95,0,0]").err, "must come from another launch"));
}

TEST_SUITE("window") {
  TEST_CASE("window: a clicker steps through a lesson that the picker opened") {
    NEEDS(has_desktop());
    const Desktop desktop;
    App app;
    Words keys{"l"};
    const auto names = builtin_lesson_names();
    keys.insert(keys.end(),
                static_cast<std::size_t>(std::ranges::find(names, "warps") - names.begin()),
                "Right");
    for (const std::string& key : keys + Words{"Return"}) {
      app.send({"key", key});
      app.settle();
    }
    CHECK(app.title_becomes("warps 1 / 7: predict"));
    const Lesson warps = find_lesson("warps");
    const glm::ivec2 above_bar = figure_pixels - glm::ivec2(0, 36);
    CHECK(app.comes_to_show(
        draw(Slide{examine(warps.steps[0].scene), asking_on(warps, {0, true})}, above_bar),
        figure_corner, above_bar));
    app.send({"key", "Next"});
    CHECK(app.title_becomes("warps 2 / 7: grid 1x1x1, block 7x5x3"));
    app.send({"key", "Home"});
    CHECK(app.title_becomes("dim3viz: grid 3x2x1"));
  }

  TEST_CASE("window: a lesson is edited and exported and unsaved changes are kept") {
    NEEDS(has_desktop());
    const Desktop desktop;
    constexpr glm::ivec2 export_button{1150, 676}, question_box{1100, 524};
    App app({"--lesson", "warps", "--page", "3"});
    for (const char* name : {"dim3viz-warps", "dim3viz-warps.png"}) {
      app.click(export_button);
      app.settle();
      app.type(name);
      app.press({"Return"});
    }
    CHECK(eventually([&] {
      return exists(app.pictures.path() / "dim3viz-warps.pdf") &&
             exists(app.pictures.path() / "dim3viz-warps/07.png");
    }));
    app.send({"key", "e", "sleep", "0.2", "key", "Right"});
    CHECK(app.title_becomes("3 / 7: grid 2x1x1"));
    app.enter(question_box, "Why?");
    CHECK(app.quit() == 0);

    const auto own = run_headless({"lessons", "--json"}).json()["lessons"].back();
    CHECK(own["pages"] == 8);
    CHECK(run_headless({"check", "--lesson", own["name"], "--page", "4", "--json"})
              .json()["blocks"] == "2");
  }

  TEST_CASE("window: pasting an assert's message goes to its thread") {
    NEEDS(has_desktop() && has_program("xclip"));
    const Desktop desktop;
    const Scratch scratch;
    const std::string message = "a.cu:5: f(): block: [2,0,0], thread: [9,1,0] Assertion failed.\n";
    const reproc::process clipboard =
        start({"xclip", "-quiet", "-selection", "clipboard", scratch.write("message", message)},
              scratch / "log");
    App app;
    app.send({"key", "ctrl+v"});
    app.settle();
    const Scene scene = app.saved_scene();
    CHECK(scene.selected == Thread{{2, 0, 0}, {9, 1, 0}});
    CHECK(scene.camera.focus == Focus::thread);
  }
}

}  // namespace
}  // namespace dim3viz::test
