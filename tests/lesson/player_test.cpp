#include "lesson/player.h"

#include <doctest/doctest.h>

#include <cstdlib>

#include "lesson/lesson_json.h"
#include "lesson/library.h"
#include "tests/support/desktop.h"

namespace dim3viz::test {
namespace {

/// A player, and the frame loop's part in it.
struct Stage {
  explicit Stage(const std::string& steps)
      : player(workspace,
               lesson_from_json(
                   R"({"lesson": 1, "title": "Week 3: warps", "steps": )" + steps + "}", ""),
               {}) {
    settle();
  }

  void frame() { player.follow(workspace.update()); }
  void settle() {
    REQUIRE(eventually([&] {
      frame();
      return !workspace.loading();
    }));
  }
  void turn(int by) {
    player.turn(by);
    settle();
  }
  unsigned block() const { return workspace.subject().launch.block.x; }

  Workspace workspace{examine(welcome_scene()), [] {}};
  Player player;
};

TEST_CASE("a figure that loads slowly is not seen before its question") {
  Stage stage(R"([{"scene": {"block": 1}},
                  {"predict": "Why?", "scene": {"volume": "orbital", "block": 2}},
                  {"scene": {"volume": "orbital", "block": 3}}])");
  stage.player.turn(1);
  stage.frame();
  CHECK(stage.workspace.loading());
  CHECK((stage.block() == 1 && !stage.player.asking()));
  stage.settle();
  CHECK((stage.block() == 2 && stage.player.asking()));

  stage.player.turn(1);
  stage.frame();
  CHECK((!stage.workspace.loading() && !stage.player.asking()));
  stage.player.turn(1);
  stage.frame();
  CHECK_MESSAGE(stage.block() == 3, "The volume is not loaded again.");
  stage.turn(1);
  CHECK(stage.player.page() == 3);
}

TEST_CASE("a step that cannot load is passed over and never overwritten") {
  Stage stage(
      R"([{"scene": {"block": 1}}, {"scene": {"file": "gone.nii"}}, {"scene": {"block": 3}}])");
  stage.player.set_editing(true);
  stage.turn(1);
  CHECK(stage.workspace.take_failure());
  stage.workspace.scene().launch.block.x = 9;
  stage.frame();
  CHECK_FALSE(stage.player.has_unsaved_changes());
  stage.turn(1);
  CHECK(stage.block() == 3);
}

TEST_CASE("a lesson compiles nothing without permission and asks only once") {
  Stage stage(R"([{"scene": {"block": 1}},
                  {"predict": "Why?", "scene": {"example": "matmul", "define": "TILE=2"}},
                  {"scene": {"example": "matmul", "define": "TILE=2"}},
                  {"scene": {"example": "matmul", "define": "TILE=1"}}])");
  stage.turn(1);
  REQUIRE(stage.workspace.obstacle());
  Scene allowed = stage.workspace.obstacle()->scene;
  allowed.kernel.trusted = true;
  stage.workspace.open(allowed);
  stage.settle();
  CHECK(stage.player.asking());
  CHECK(stage.player.lesson().steps[2].scene.kernel.trusted);
  CHECK_FALSE(stage.player.lesson().steps[3].scene.kernel.trusted);
  CHECK_FALSE(stage.player.has_unsaved_changes());
  CHECK_FALSE(mentions(lesson_to_json(stage.player.lesson(), ""), "trust"));
}

TEST_CASE("changes go with the page unless it is being edited and the theme stays") {
  Stage stage(R"([{"scene": {"block": 1}}, {"scene": {"block": 2}}])");
  stage.workspace.scene().launch.block.x = 9;
  stage.workspace.scene().theme = Theme::dark;
  stage.frame();
  stage.turn(1);
  stage.turn(-1);
  CHECK(stage.block() == 1);
  CHECK(stage.workspace.scene().theme == Theme::dark);

  stage.player.set_editing(true);
  stage.workspace.scene().launch.block.x = 9;
  stage.frame();
  stage.workspace.checkpoint();
  stage.turn(1);
  stage.workspace.undo();
  stage.frame();
  CHECK(stage.player.lesson().steps[0].scene == Scene{.launch = {.block = {9, 1, 1}}});
  CHECK(stage.player.lesson().steps[1].scene.launch.block.x == 2);
}

TEST_CASE("steps are added and moved and restored and the lesson is saved among the user's") {
  const Scratch home;
  setenv("XDG_DATA_HOME", home.path().c_str(), 1);
  Stage stage(R"([{"scene": {"block": 1, "title": "One"}}, {"scene": {"block": 2}}])");
  Player& player = stage.player;
  player.set_editing(true);
  player.add_step();
  stage.settle();
  stage.workspace.scene().launch.block.x = 3;
  player.question().text = "Three?";
  stage.frame();
  player.move_step(1);
  player.remove_step();
  stage.settle();
  CHECK(stage.block() == 2);
  player.restore_step();
  stage.settle();

  CHECK(player.save() == home / "dim3viz/lessons/week-3-warps.lesson");
  CHECK_FALSE(player.has_unsaved_changes());
  const Lesson saved = find_lesson("Week-3-warps");
  REQUIRE(saved.steps.size() == 3);
  CHECK(saved.steps[2] == Step{{"Three?"}, {.launch = {.block = {3, 1, 1}}}});
  CHECK(keep_lesson(saved).filename() == "week-3-warps-2.lesson");
}

}  // namespace
}  // namespace dim3viz::test
