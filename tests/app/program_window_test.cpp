#include <fmt/format.h>
#include <csignal>

#include "tests/support/desktop.h"
#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {
namespace {

/// It notes its process in the file `ran`, beside the source. `mode` makes it misbehave.
std::string noting_program(const Scratch& folder) {
  folder.write("count.h", "constexpr int count = 1;\n");
  return folder.write("note.cu", fmt::format(R"(#include <stdio.h>
#include <unistd.h>
#include "count.h"
__global__ void fill(int* out) {{ out[threadIdx.x] = 7; }}
int main(int argc, char** argv) {{
  const char mode = argc > 1 ? argv[1][0] : 0;
  int* out;
  cudaMalloc(&out, 32);
  for (int i = 0; i < count; ++i) fill<<<1, 8>>>(out);
  FILE* ran = fopen("{}", "w");
  fprintf(ran, "%d\n", getpid());
  fclose(ran);
  while (mode == 'l') printf("%d\n", getchar());
  if (mode == 'c') *(volatile int*)nullptr = 1;
  cudaFree(out);
}})",
                                             folder / "ran"));
}

int process_noted_in(const Scratch& folder) {
  const std::filesystem::path note = folder / "ran";
  REQUIRE(eventually([&] { return exists(note) && read_file(note).ends_with('\n'); }));
  const int id = std::stoi(read_file(note));
  remove(note);
  return id;
}

TEST_SUITE("window") {
  TEST_CASE("window: a program runs only when it is asked to, and then whenever it is saved") {
    NEEDS(has_desktop() && can_run_programs());
    const Desktop desktop;
    const Scratch folder;
    const std::string file = noting_program(folder);
    REQUIRE(run_headless({"export", "--program", file, "-o", folder / "scene.json"}).status == 0);
    const std::string lesson =
        folder.write("a.lesson", R"({"lesson": 1, "steps": [{"scene": {"program": "note.cu"}}]})");
    App app({file});
    CHECK(app.title_becomes("note.cu, not run"));
    app.drop(lesson);
    CHECK(app.title_becomes("1 / 1: note.cu, not run"));
    app.drop(folder / "scene.json");
    CHECK(app.title_becomes("dim3viz: note.cu, not run"));
    app.drop(noting_program(folder));
    app.settle();
    app.send({"key", "k"});
    CHECK(app.title_becomes("fill, grid 1x1x1, block 8x1x1"));
    app.send({"key", "k"});
    CHECK(app.title_becomes("note.cu, not run"));
    CHECK_FALSE(exists(folder.path() / "ran"));

    app.send({"key", "r"});
    CHECK(app.title_becomes("note.cu, step 2 of 4"));
    app.send({"key", "Right"});
    CHECK(app.title_becomes("step 3 of 4"));
    folder.write("count.h", "constexpr int count = 3;\n");
    CHECK(app.title_becomes("step 2 of 6"));
    app.send({"key", "k"});
    CHECK(app.title_becomes("fill, grid 1x1x1, block 8x1x1"));
    app.send({"key", "k"});
    CHECK(app.title_becomes("step 2 of 6"));
    CHECK(app.quit() == 0);

    process_noted_in(folder);
    const App next;
    CHECK(next.title_becomes("note.cu, not run"));
    next.settle();
    CHECK_FALSE(exists(folder.path() / "ran"));
  }

  TEST_CASE("window: it outlives a program that crashes or never ends") {
    NEEDS(has_desktop() && can_run_programs());
    const Desktop desktop;
    const Scratch folder;
    constexpr glm::ivec2 arguments_box{200, 136};
    App app({noting_program(folder)});
    REQUIRE(app.title_becomes("note.cu, not run"));
    app.enter(arguments_box, "crash");
    process_noted_in(folder);
    CHECK(app.title_becomes("step 3 of"));

    // The window does not settle, since it shows the run's progress.
    app.click(arguments_box);
    app.send({"type", "loop"});
    app.send({"key", "Return"});
    const int stopped = process_noted_in(folder);
    app.send({"key", "Left"});
    CHECK(app.title_becomes("step 2 of"));
    app.send({"key", "Escape"});
    CHECK(app.title_becomes("step 3 of 3"));
    CHECK(kill(stopped, 0) != 0);

    app.send({"key", "r"});
    const int abandoned = process_noted_in(folder);
    CHECK(app.quit() == 0);
    CHECK(kill(abandoned, 0) != 0);
  }
}

}  // namespace
}  // namespace dim3viz::test
