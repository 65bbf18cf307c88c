#include "base/text.h"
#include "lesson/library.h"
#include "lesson/slide.h"
#include "tests/support/desktop.h"
#include "tests/support/needs.h"
#include "tests/support/x11.h"

namespace dim3viz::test {
namespace {

constexpr const char* short_talk = R"({"lesson": 2, "title": "Talk", "steps": [
  {"predict": "Which lanes?", "notes": "Wait.", "scene": {"example": "saxpy", "grid": 2, "block": 8}},
  {"scene": {"view": "memory"}},
  {"scene": {"grid": 3}}]})";

TEST_SUITE("window") {
  TEST_CASE("window: in a talk the arrows turn pages, and no other key touches a hidden answer") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const Scratch scratch;
    const std::string file = scratch.write("talk.lesson", short_talk);
    const App app({file});
    REQUIRE(app.title_becomes("1 / 4: predict"));
    app.press({"F5"});
    app.focus();
    const Lesson lesson = read_lesson(file);
    const Subject answer = examine(lesson.steps[0].scene);
    const glm::ivec2 whole{1920, 1200};
    // The page's number is drawn over the figure's bottom margin.
    const auto fills_screen = [&](const Slide& page) {
      Figure figure = draw(page, whole, TextSize::large);
      const glm::ivec2 upper{whole.x, whole.y - 60};
      figure.size.y *= static_cast<float>(upper.y) / static_cast<float>(whole.y);
      return app.comes_to_show(figure, {0, 0}, upper);
    };
    app.send({"key", "a",  "b",      "e",      "f",           "k",         "l",     "n",
              "o",   "r",  "Tab",    "Up",     "Down",        "period",    "comma", "equal",
              "F2",  "F3", "ctrl+z", "ctrl+1", "shift+Right", "ctrl+Right"});
    app.settle();
    CHECK(fills_screen({answer, asking_on(lesson, {0, true})}));
    app.press({"space"});
    CHECK(app.title_becomes("2 / 4: saxpy, grid 2x1x1"));
    CHECK(fills_screen({answer}));

    app.press({"Right", "Next"});
    CHECK(app.title_becomes("4 / 4: grid 3x1x1"));
    app.press({"Tab", "ctrl+Right"});
    CHECK(app.title_becomes("4 / 4: grid 4x1x1"));
    app.press({"Left", "Prior"});
    CHECK(app.title_becomes("2 / 4"));
    CHECK(fills_screen({answer}));
  }

  TEST_CASE("window: the editor moves a step by its thumbnail, and keeps notes and answers") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const Scratch scratch;
    constexpr glm::ivec2 first_step{1190, 105}, third_step{1190, 315}, notes_box{600, 595},
        answer_box{1100, 552}, present_menu{372, 12}, second_window{440, 200};
    App app({scratch.write("talk.lesson", short_talk)});
    REQUIRE(app.title_becomes("1 / 4: predict"));
    app.press({"e"});
    app.drag(third_step, first_step);
    REQUIRE(app.title_becomes("1 / 4: grid 3x1x1"));
    app.click(notes_box);
    app.type("Count them.");
    app.enter(answer_box, "three");
    app.press({"ctrl+shift+s"});
    app.type("second");
    app.press({"Return"});
    const Lesson saved = read_lesson(scratch / "second.lesson");
    CHECK(saved.steps[0].notes == "Count them.");
    CHECK(saved.steps[0].question.answer == "three");
    CHECK(saved.steps[1].notes == "Wait.");
    CHECK(read_file(scratch / "talk.lesson") == short_talk);

    // The speaker's window has the notes, and its keys turn the pages.
    app.click(present_menu);
    app.settle();
    app.click(second_window);
    std::string notes;
    REQUIRE(eventually([&] {
      notes = folded(run({"xdotool", "search", "--onlyvisible", "--name", "Speaker notes"}).out);
      return !notes.empty();
    }));
    app.settle();
    const Image before = capture(std::stoul(notes));
    app.send({"windowfocus", "--sync", notes, "key", "Next"});
    CHECK(app.title_becomes("2 / 4: predict"));
    CHECK(eventually([&] { return capture(std::stoul(notes)) != before; }));
    CHECK(app.quit() == 0);
  }
}

}  // namespace
}  // namespace dim3viz::test
