#include "workspace/workspace.h"

#include <doctest/doctest.h>

#include "tests/support/desktop.h"

namespace dim3viz::test {
namespace {

void settle(Workspace& workspace) {
  REQUIRE(eventually([&] {
    workspace.update();
    return !workspace.loading();
  }));
}

TEST_CASE("the last legal launch stays while the sliders are past a limit") {
  Workspace workspace(examine(welcome_scene()), [] {});
  CHECK(!workspace.update());
  for (const unsigned x : {100U, 200U, 4000U, 0U}) {
    workspace.scene().launch.block.x = x;
    CHECK(workspace.update());
    CHECK(workspace.subject().launch.block.x == 100);
    CHECK(workspace.subject().requested.block.x == x);
  }
}

TEST_CASE("a volume is loaded once and kept when the next one fails") {
  const Scratch scratch;
  Workspace workspace(examine(welcome_scene()), [] {});
  const Source good{.file = scratch.write("a_40x2x1_uint8.raw", std::string(80, 'a'))};
  workspace.open_volume(good);
  settle(workspace);
  const Subject shown = workspace.subject();
  CHECK(shown.launch.grid == Dim3(5, 1, 1));

  workspace.scene().launch.block.x = 4;
  CHECK(workspace.update());
  CHECK(workspace.subject().launch.grid == Dim3(10, 1, 1));
  const Scene before = workspace.scene();

  workspace.open_volume({.file = scratch / "gone.nii"});
  settle(workspace);
  CHECK(mentions(workspace.take_failure().value_or(Workspace::LoadFailure{}).message, "gone.nii"));
  CHECK(workspace.scene() == before);
  CHECK(workspace.subject().volume == shown.volume);
}

TEST_CASE("undo and redo retrace the steps and a run of camera moves is one") {
  Workspace workspace(examine(welcome_scene()), [] {});
  std::vector<Scene> steps{workspace.scene()};
  const auto finish_step = [&] {
    settle(workspace);
    workspace.checkpoint();
    steps.push_back(workspace.scene());
  };
  workspace.scene().launch.grid.x = 9;
  finish_step();
  workspace.open_volume({.builtin = Builtin::orbital});
  finish_step();
  for (const double yaw : {40, 50, 60}) {
    workspace.scene().camera.yaw = yaw;
    finish_step();
  }
  steps.erase(steps.end() - 3, steps.end() - 1);
  const auto arrives_at = [&](void (Workspace::*move)(), std::size_t step) {
    (workspace.*move)();
    settle(workspace);
    return workspace.subject().scene == steps[step];
  };
  for (const std::size_t step : {2, 1, 0, 0}) CHECK(arrives_at(&Workspace::undo, step));
  for (const std::size_t step : {1, 2, 3, 3}) CHECK(arrives_at(&Workspace::redo, step));

  // An edit after an undo forgets what was undone.
  CHECK(arrives_at(&Workspace::undo, 2));
  workspace.scene().volume.tint = 1;
  finish_step();
  CHECK(arrives_at(&Workspace::redo, 4));
  CHECK(arrives_at(&Workspace::undo, 2));
}

TEST_CASE("a few typed indices show at once and many are counted in the background") {
  Workspace workspace(
      examine({.view = view_named("mapping"), .launch = {.block = {16, 16, 1}}, .auto_grid = true}),
      [] {});
  workspace.scene().mapping = Mapping::typed;
  CHECK(workspace.update());
  workspace.scene().data = Size3(1000, 1000, 1);
  CHECK(!workspace.update());
  CHECK(workspace.loading());
  settle(workspace);
  CHECK((workspace.subject().data->census->coverage().working_threads == 1000000));
  workspace.scene().theme = Theme::dark;
  CHECK(workspace.update());

  const Scene before = workspace.scene();
  workspace.scene().index = "x = 1 / threadIdx.x";
  settle(workspace);
  CHECK(mentions(workspace.take_failure().value_or(Workspace::LoadFailure{}).message,
                 "divides by zero"));
  CHECK(workspace.scene() == before);
}

TEST_CASE("the latest request wins and a cancelled one changes nothing") {
  Workspace workspace(examine(welcome_scene()), [] {});
  workspace.open_volume({.builtin = Builtin::phantom});
  workspace.cancel_loading();
  settle(workspace);
  CHECK(workspace.subject().scene == welcome_scene());

  workspace.open_volume({.builtin = Builtin::phantom});
  workspace.open_volume({.builtin = Builtin::orbital});
  settle(workspace);
  CHECK(workspace.subject().volume->name == "Hydrogen 3d orbital");
}

}  // namespace
}  // namespace dim3viz::test
