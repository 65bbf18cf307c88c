// The window's menus, dialogs and findings, and what is edited on the figure.

#include "display/window_memory.h"
#include "export/saved_scene.h"
#include "subject/kernel_run.h"
#include "tests/support/desktop.h"
#include "tests/support/needs.h"
#include "tests/support/x11.h"
#include "views/kernel/playback.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

glm::ivec2 in_window(glm::vec2 point) {
  return figure_corner + glm::ivec2(point * pixels_per_unit(figure_pixels));
}

TEST_CASE("the window's memory keeps the ten latest files, and survives a damaged file") {
  const Scratch scratch;
  setenv("XDG_STATE_HOME", scratch.path().c_str(), 1);
  for (const int number : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 5})
    remember_window(
        [&](WindowMemory& memory) { memory.add_recent("/a b/./" + std::to_string(number)); });
  const auto recent = recall_window().recent;
  REQUIRE(recent.size() == 10);
  CHECK(recent.front() == "/a b/5");
  CHECK(recent.back() == "/a b/2");
  for (const char* text : {"", "[]", R"({"width": "wide"})"}) {
    scratch.write("dim3viz/window.json", text);
    CHECK(recall_window().size == glm::ivec2(1280, 720));
  }
}

TEST_SUITE("window") {
  TEST_CASE("window: its size, its panel's width and its recent files return") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const Scratch scratch;
    constexpr glm::ivec2 file_menu{30, 12}, open_recent{80, 72}, latest_file{380, 72};
    {
      App app({scratch.write("seven.json", R"({"dim3viz": 3, "grid": 7})")});
      app.drag({317, 400}, {417, 400});
      app.send({"windowsize", "%w", "1100", "700"});
      app.press({"Home"});
      CHECK(app.quit() == 0);
    }
    {
      App app({"--size", "900x500"});
      CHECK(size_of_window(app.window()) == glm::ivec2(900, 500));
      CHECK(app.quit() == 0);
    }
    const App app;
    const glm::ivec2 size = figure_pixels - glm::ivec2(180 + 100, 20);
    CHECK(app.comes_to_show(draw(examine(welcome_scene()), size),
                            figure_corner + glm::ivec2(100, 0), size));
    for (const glm::ivec2 item : {file_menu, open_recent, latest_file}) {
      app.click(item);
      app.settle();
    }
    CHECK(app.title_becomes("grid 7x1x1"));
  }

  TEST_CASE("window: Export As and Save As replace a file only when told to") {
    NEEDS(has_desktop());
    const Desktop desktop;
    App app;
    const std::string picture = app.pictures.write("a b.svg", "old");
    app.press({"ctrl+e"});
    app.type("a b.svg");
    app.press({"Return", "Return", "Escape", "Escape"});
    app.press({"ctrl+shift+s"});
    app.type("mine");
    app.press({"Return", "Right"});
    REQUIRE(eventually([&] { return mentions(app.log(), "mine.json"); }));
    CHECK(read_file(picture) == "old");
    CHECK(app.saved_scene().launch.grid.x == 4);

    app.press({"ctrl+e"});
    app.type("a b.svg");
    app.press({"Return", "r"});
    CHECK(app.quit() == 0);
    CHECK(read_scene(picture).launch.grid.x == 4);
    CHECK(app.pictures.names() == Words{"a b.svg", "mine.json"});
  }

  TEST_CASE("window: Browse chooses a photo, and a dropped log selects its thread") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const Scratch scratch;
    REQUIRE(run_headless({"export", "--size", "48x32", "-o", scratch / "photo.png"}).status == 0);
    const App app({"--view", "mapping", "--block", "16,16"});
    constexpr glm::ivec2 browse_button{257, 80};
    app.click(browse_button);
    app.settle();
    app.type(scratch / "photo.png");
    app.press({"Return"});
    CHECK(app.title_becomes("grid 3x2x1, block 16x16x1"));
    app.drop(scratch.write("run.log",
                           "a.cu:5: f(): block: [2,1,0], thread: [9,1,0] Assertion `x` failed.\n"));
    app.settle();
    CHECK(app.saved_scene().selected == Thread{{2, 1, 0}, {9, 1, 0}});
  }

  TEST_CASE("window: words are typed on the figure, and a thread's menu gives it a callout") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const App app({"--grid", "2", "--block", "8,4", "--title", "Old"});
    Scene scene{.launch = {.grid = {2, 1, 1}, .block = {8, 4, 1}}, .words = {.title = "Old"}};
    const Figure figure = draw(examine(scene), figure_pixels);
    const Thread thread{{0, 0, 0}, {5, 1, 0}};
    const glm::ivec2 place =
        in_window(first<Lattice>(figure).box(thread, thread_depth, figure.viewport.area).centre());
    constexpr glm::ivec2 callout_item{60, 122};
    app.click(place, "3");
    app.settle();
    app.click(place + callout_item);
    app.settle();
    app.type("x = 5");
    app.press({"Return"});
    app.click(in_window(figure.words.front().box.centre()));
    app.settle();
    app.type("New");
    app.press({"Return", "F3"});
    app.type("Never kept");
    app.press({"Escape"});
    CHECK(app.saved_scene().words == Annotations{.title = "New", .callouts = {{thread, "x = 5"}}});
  }

  TEST_CASE(
      "window: a click on a finding goes to its thread and to the pass of the loop that fails") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const Scratch scratch;
    const std::string file =
        scratch.write("rows.cu", R"(__global__ void rows(const float* in, float* out) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += in[k * 8 + blockIdx.x * 4 + threadIdx.x];
  out[blockIdx.x * 4 + threadIdx.x] = sum;
})");
    const App app({file, "--grid", "2", "--block", "4", "--arg", "in=30", "--arg", "out=8"});
    REQUIRE(app.title_becomes("rows, grid 2x1x1"));
    app.settle();
    constexpr glm::ivec2 first_finding{150, 600};
    app.click(first_finding);
    app.settle();
    Scene scene = app.saved_scene();
    CHECK(scene.selected == Thread{{1, 0, 0}, {2, 0, 0}});
    scene.kernel.trusted = true;
    const auto run = examine(scene).run;
    const Moment* moment = instant_at(*run, scene.kernel.step.value_or(0)).moment(*run);
    REQUIRE(moment != nullptr);
    CHECK(run->passes[0].program->lines[moment->line].number == 4);
    CHECK(moment->threads() == 2);  // Of four, since the other two are refused.
  }
}

}  // namespace
}  // namespace dim3viz::test
