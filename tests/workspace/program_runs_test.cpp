#include <doctest/doctest.h>

#include "recording/recording.h"
#include "tests/support/desktop.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"
#include "workspace/workspace.h"

namespace dim3viz::test {
namespace {

TEST_CASE("a program that no longer compiles leaves its last run on show") {
  NEEDS(can_run_programs());
  const Scratch scratch;
  // Plain C compiles in a moment.
  const auto saying = [&](const std::string& text) {
    return scratch.write("say.c", "#include <stdio.h>\nint main() { puts(" + text + "); }\n");
  };
  Scene scene;
  show_program(scene, {.files = {saying("\"one\"")}});
  Workspace workspace(examine(scene), [] {});
  const auto comes_to_print = [&](std::string_view output) {
    return eventually([&] {
      workspace.update();
      return workspace.subject().recording->output == output;
    });
  };
  CHECK_FALSE(workspace.running());
  workspace.run({}, {});
  REQUIRE(comes_to_print("one\n"));

  saying("missing");
  REQUIRE(eventually([&] {
    workspace.update();
    return workspace.obstacle().has_value();
  }));
  CHECK_THROWS_AS(std::rethrow_exception(workspace.obstacle()->cause), CompileError);
  CHECK(workspace.subject().recording->output == "one\n");
  saying("\"three\"");
  CHECK(comes_to_print("three\n"));
  CHECK_FALSE(workspace.obstacle());

  // The permission ends when the scene moves on.
  for (const Scene& next : {welcome_scene(), scene}) {
    workspace.open(next);
    REQUIRE(eventually([&] { return workspace.update(); }));
    workspace.update();
  }
  CHECK_FALSE(workspace.subject().recording->has_run);
  CHECK_FALSE(workspace.running());
}

}  // namespace
}  // namespace dim3viz::test
