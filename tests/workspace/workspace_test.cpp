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
  workspace.open(good);
  settle(workspace);
  const Subject shown = workspace.subject();
  CHECK(shown.launch.grid == Dim3(5, 1, 1));

  workspace.scene().launch.block.x = 4;
  CHECK(workspace.update());
  CHECK(workspace.subject().launch.grid == Dim3(10, 1, 1));
  const Scene before = workspace.scene();

  workspace.open({.file = scratch / "gone.nii"});
  settle(workspace);
  CHECK(mentions(workspace.take_failure().value_or(Workspace::LoadFailure{}).message, "gone.nii"));
  CHECK(workspace.scene() == before);
  CHECK(workspace.subject().volume == shown.volume);
}

TEST_CASE("the latest request wins and a cancelled one changes nothing") {
  Workspace workspace(examine(welcome_scene()), [] {});
  workspace.open({.builtin = Builtin::phantom});
  workspace.cancel_loading();
  settle(workspace);
  CHECK(workspace.subject().scene == welcome_scene());

  workspace.open({.builtin = Builtin::phantom});
  workspace.open({.builtin = Builtin::orbital});
  settle(workspace);
  CHECK(workspace.subject().volume->name == "Hydrogen 3d orbital");
}

}  // namespace
}  // namespace dim3viz::test
