#include <doctest/doctest.h>
#include <fmt/format.h>

#include "export/saved_scene.h"
#include "tests/support/desktop.h"
#include "tests/support/kernel_subjects.h"
#include "workspace/workspace.h"

namespace dim3viz::test {
namespace {

std::string source(std::string_view parameter, std::string_view value) {
  return fmt::format(
      "#include \"value.h\"\n__global__ void fill(int* out, int {}) {{\n  out[threadIdx.x] = "
      "{};\n}}\n",
      parameter, value);
}

bool comes_to_write(Workspace& workspace, double value) {
  return eventually([&] {
    workspace.update();
    return workspace.subject().run && final_values(workspace.subject(), "out")[0] == value;
  });
}

template <class Cause>
std::optional<Cause> comes_to_stop(Workspace& workspace) {
  std::optional<Cause> found;
  eventually([&] {
    workspace.update();
    try {
      if (workspace.obstacle()) std::rethrow_exception(workspace.obstacle()->cause);
    } catch (const Cause& cause) {
      found.emplace(cause);
    }
    return found.has_value();
  });
  return found;
}

TEST_CASE("a saved source is run again, and a broken one leaves the last picture") {
  const Scratch scratch;
  scratch.write("value.h", "constexpr int base = 10;\n");
  const std::string file = scratch.write("fill.cu", source("n", "missing"));
  Workspace workspace(examine(welcome_scene()), [] {});
  workspace.open(scene_for_file(workspace.scene(), file));
  const auto error = comes_to_stop<CompileError>(workspace);
  REQUIRE(error);
  CHECK(error->diagnostics.at(0).line == 3);
  CHECK(workspace.subject().scene.view == view_named("layout"));

  scratch.write("fill.cu", source("n", "base + n"));
  REQUIRE(comes_to_write(workspace, 10 + 32));
  CHECK(!workspace.obstacle());
  const auto code = workspace.subject().code;
  assign(workspace.scene(), field_named("arg"), "n=5");
  workspace.scene().launch.block.x = 7;
  REQUIRE(comes_to_write(workspace, 15));
  CHECK(workspace.subject().code == code);

  scratch.write("value.h", "constexpr int base = ;\n");
  REQUIRE(comes_to_stop<CompileError>(workspace));
  CHECK(workspace.subject().code == code);

  // The argument that was set is gone from the source.
  scratch.write("fill.cu", source("step", "base + step"));
  scratch.write("value.h", "constexpr int base = 200;\n");
  CHECK(comes_to_write(workspace, 201));
  CHECK(workspace.subject().launch.block.x == 7);
}

TEST_CASE("a scene's source is not compiled without permission") {
  const Scratch scratch;
  scratch.write("value.h", "");
  scratch.write("fill.cu", source("n", "n"));
  Workspace workspace(examine(welcome_scene()), [] {});
  for (const char* keys :
       {R"("example": "matmul", "define": "TILE=8")",
        R"("example": "matmul", "beside": "-D TILE=8")",
        R"("source": "fill.cu", "view": "schedule")", R"("source": "fill.cu")"}) {
    workspace.open(
        read_scene(scratch.write("a.json", fmt::format(R"({{"dim3viz": 3, {}}})", keys))));
    CHECK(comes_to_stop<Untrusted>(workspace));
    CHECK(!workspace.subject().code);
  }
  Scene allowed = workspace.obstacle()->scene;
  allowed.kernel.trusted = true;
  workspace.open(allowed);
  CHECK(comes_to_write(workspace, 32));

  // The permission holds for other scenes of that file, but not for other code.
  const auto open = [&](const char* keys) {
    workspace.open(
        read_scene(scratch.write("b.json", fmt::format(R"({{"dim3viz": 3, {}}})", keys))));
  };
  open(R"("source": "./fill.cu", "arg": "n=6")");
  CHECK(comes_to_write(workspace, 6));
  for (const char* keys :
       {R"("source": "fill.cu", "define": "N=1")", R"("source": "fill.cu", "beside": "-D N=1")",
        R"("source": "fill.cu", "kernel": "fill<1>")"}) {
    open(keys);
    CHECK(comes_to_stop<Untrusted>(workspace));
  }
}

}  // namespace
}  // namespace dim3viz::test
