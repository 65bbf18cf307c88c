#include "tests/support/desktop.h"
#include "tests/support/needs.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

// Where things are in a window of 1280 x 720.
constexpr int grid_x_row = 108, block_x_row = 220, block_y_row = 248, slider_start = 40,
              slider_end = 170, entry_column = 260;
constexpr glm::ivec2 tab_3d{98, 44}, tab_mapping{530, 44}, powers_of_two{175, 192},
    go_to_block{200, 594}, go_to_thread{200, 622};

bool comes_to_show(const App& app, const Scene& scene, glm::ivec2 window = {1280, 720}) {
  const glm::ivec2 size = figure_pixels + window - glm::ivec2(1280, 720);
  return app.comes_to_show(draw(examine(scene), size), figure_corner, size);
}

TEST_SUITE("window") {
  TEST_CASE("window: sliders follow drags and keys and typing") {
    NEEDS(has_desktop());
    const Desktop desktop;
    App app({"--grid", "3,2", "--block", "10,6"});
    app.drag({slider_end / 2, block_y_row}, {slider_start - 20, block_y_row});
    CHECK(app.title_becomes("grid 3x2x1, block 10x1x1"));
    app.send({"key", "Right", "Right", "Up", "Left"});
    CHECK(app.title_becomes("block 9x3x1"));
    app.click(powers_of_two);
    app.send({"key", "Right"});
    CHECK(app.title_becomes("block 16x3x1"));
    app.enter({entry_column, grid_x_row}, "7");
    CHECK(app.title_becomes("grid 7x2x1"));
    CHECK(comes_to_show(app, {.launch = {.grid = {7, 2, 1}, .block = {16, 3, 1}}}));

    app.enter({entry_column, grid_x_row}, "-2.5");
    app.drag({slider_start, block_x_row}, {slider_end + 20, block_x_row});
    CHECK(app.title_becomes("grid 7x2x1, block 4096x3x1"));
    CHECK(app.quit() == 0);
  }

  TEST_CASE("window: one key saves the figure and never overwrites") {
    NEEDS(has_desktop());
    const Desktop desktop;
    App app;
    const Image first = app.screenshot();
    CHECK(first == as_the_window_exports({}));
    app.send({"key", "t"});
    app.click(tab_3d);
    CHECK(app.screenshot() == as_the_window_exports({"--3d", "--theme", "dark"}));
    CHECK(read_png(app.pictures / "dim3viz-grid-3x2-block-10x6.png") == first);
    CHECK(app.pictures.names().size() == 2);
  }

  TEST_CASE("window: a click selects the thread under it and Go to finds another") {
    NEEDS(has_desktop());
    const Desktop desktop;
    App app;
    Scene scene = welcome_scene();
    const glm::ivec2 size = figure_pixels;
    const Figure figure = draw(examine(scene), size);
    scene.selected = Thread{{1, 0, 0}, {7, 4, 0}};
    const glm::vec2 point =
        first<Lattice>(figure).box(*scene.selected, thread_depth, figure.viewport.area).centre();
    app.click(glm::ivec2(point * pixels_per_unit(size)) + figure_corner);
    app.move_to({800, 5});
    CHECK(comes_to_show(app, scene));

    app.enter(go_to_block, "0, 1");
    app.enter(go_to_thread, "[9,5,0]");
    go_to(scene, {{0, 1, 0}, {9, 5, 0}}, Focus::thread);
    CHECK(comes_to_show(app, scene));

    app.move_to({800, 300});
    app.send({"click", "--repeat", "20", "--delay", "20", "5"});  // The wheel, all the way out.
    app.move_to({800, 5});
    scene.camera.focus = Focus::grid;
    CHECK(comes_to_show(app, scene));
  }

  TEST_CASE("window: a drag undoes in one step and the last scene returns at the next start") {
    NEEDS(has_desktop());
    const Desktop desktop;
    {
      App app;
      app.send({"key", "Right"});
      app.drag({slider_end / 2, block_y_row}, {slider_start - 20, block_y_row});
      CHECK(app.title_becomes("grid 4x2x1, block 10x1x1"));
      app.send({"key", "ctrl+z"});
      CHECK(app.title_becomes("grid 4x2x1, block 10x6x1"));
      app.send({"key", "ctrl+y"});
      CHECK(app.title_becomes("grid 4x2x1, block 10x1x1"));
      app.send({"key", "ctrl+s"});
      CHECK(app.quit() == 0);
      CHECK(app.pictures.names() == Words{"dim3viz-grid-4x2-block-10.json"});
    }
    const App app;
    CHECK(app.title_becomes("grid 4x2x1, block 10x1x1"));
    app.send({"key", "Home"});
    CHECK(comes_to_show(app, welcome_scene()));
  }

  TEST_CASE("window: a talk steps through its scenes full screen and a dropped picture returns") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const Scratch talk;
    REQUIRE(
        run_headless({"export", "--grid", "5", "--block", "48", "-o", talk / "1.json"}).status ==
        0);
    REQUIRE(run_headless({"export", "--grid", "2,2,2", "--block", "4,4,4", "--3d", "--yaw", "50",
                          "-o", talk / "3.png"})
                .status == 0);
    App app({talk / "1.json", talk.write("2.json", "{"), talk / "3.png"});
    app.send({"key", "F5"});
    CHECK(eventually([&] { return app.screen().size.x == 1920; }));
    app.send({"windowfocus", "%w", "key", "Next", "sleep", "0.2", "key", "Next", "sleep", "0.2",
              "key", "Next"});
    CHECK(app.title_becomes("3 / 3: grid 2x2x2"));
    app.send({"key", "Prior", "sleep", "0.2", "key", "Prior"});
    CHECK(app.title_becomes("1 / 3: grid 5x1x1"));
    app.send({"key", "Escape"});
    CHECK(eventually([&] { return app.screen().size.x == 1280; }));

    app.drop(talk / "3.png");
    CHECK(app.title_becomes("dim3viz: grid 2x2x2"));
    CHECK(app.screenshot() == as_the_window_exports({talk / "3.png"}));
  }

  TEST_CASE("window: a slide without a launch shows its number too") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const Scratch talk;
    const std::string scene = R"({"dim3viz": 3, "view": "memory"})";
    const App app({talk.write("1.json", scene), talk.write("2.json", scene)});
    app.send({"key", "F5"});
    REQUIRE(eventually([&] { return app.screen().size.x == 1920; }));
    app.settle();
    const Image first = app.screen();
    app.send({"windowfocus", "%w", "key", "Next"});
    REQUIRE(app.title_becomes("2 / 2"));
    app.settle();
    CHECK(app.screen() != first);
  }

  TEST_CASE("window: the mapping view follows the mouse and C copies the picture") {
    NEEDS(has_desktop() && has_program("xclip"));
    const Desktop desktop;
    App app;
    app.click(tab_mapping);
    Scene scene{.view = view_named("mapping")};
    use_sample_launch(scene);
    CHECK(comes_to_show(app, scene));

    const glm::ivec2 size = figure_pixels;
    const Figure figure = draw(examine(scene), size);
    const Mosaic& mosaic = first<Mosaic>(figure);
    scene.element = Size3(70, 9, 0);
    app.move_to(glm::ivec2((mosaic.box.min + glm::vec2(70.5, 9.5) * mosaic.pitch()) *
                               pixels_per_unit(size) +
                           0.5F) +
                figure_corner);
    CHECK(comes_to_show(app, scene));

    app.send({"click", "1", "sleep", "0.1", "key", "b", "sleep", "0.1", "key", "Right", "sleep",
              "0.1", "key", "c"});
    const Scratch scratch;
    const Words paste{"sh", "-c", "xclip -selection clipboard -target image/png -out >\"$0\"",
                      scratch / "a.png"};
    REQUIRE(eventually([&] { return run(paste).status == 0; }));
    CHECK(read_png(scratch / "a.png") ==
          as_the_window_exports({"--view", "mapping", "--block", "16,16", "--grid", "6,4",
                                 "--element", "70,9", "--beside", "--grid auto"}));
    CHECK(eventually([&] { return mentions(app.log(), "Copied the picture."); }));
    CHECK(app.quit() == 0);
  }

  TEST_CASE("window: the figure follows a resize") {
    NEEDS(has_desktop());
    const Desktop desktop;
    App app;
    for (const glm::ivec2 size : {glm::ivec2(1500, 850), glm::ivec2(701, 433)}) {
      app.send({"windowsize", "%w", "1", "1", "sleep", "0.2", "windowsize", "%w",
                std::to_string(size.x), std::to_string(size.y)});
      CHECK(comes_to_show(app, welcome_scene(), size));
    }
  }

  TEST_CASE("window: it comes back from being minimised") {
    NEEDS(has_desktop() && has_program("openbox"));
    const Desktop desktop;
    const Scratch scratch;
    const reproc::process manager =
        start({"openbox", "--sm-disable", "--startup", "touch '" + scratch / "ready" + "'"},
              scratch / "log");
    // Openbox announces itself to X before it is ready to map a window. This command comes after.
    REQUIRE(eventually([&] { return exists(scratch.path() / "ready"); }));
    App app;
    app.send(
        {"windowminimize", "--sync", "%w", "sleep", "0.3", "windowactivate", "%w", "sleep", "0.3"});
    // Now and then, Openbox restores a window but keeps the keyboard for itself.
    app.focus();
    app.send({"key", "Right"});
    Scene scene = welcome_scene();
    scene.launch.grid.x = 4;
    CHECK(comes_to_show(app, scene));
    CHECK(app.quit() == 0);
  }

  TEST_CASE("window: volumes open by drop and by dialog and a bad one changes nothing") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const Scratch files;
    const std::string bytes(std::size_t{20} * 20 * 20, 'a');
    App app;
    app.drop(files.write("cube_20x20x20_uint8.raw", bytes));
    CHECK(app.title_becomes("cube_20x20x20_uint8.raw, grid 3x3x3"));
    const Image good = app.screenshot();
    app.drop(files.write("bad.nii", "not a volume"));
    app.settle();
    CHECK(app.screenshot() == good);

    app.drag({700, 300}, {800, 300});
    CHECK(app.screenshot() != good);

    // The dialog comes back to ask for the size of a file that does not say.
    app.send({"key", "o"});
    app.settle();
    app.send({"type", files.write("plain.bin", bytes)});
    app.settle();
    app.send({"key", "Return"});
    app.settle();
    app.send({"type", "40,20,10:uint8"});
    app.settle();
    app.send({"key", "Return"});
    CHECK(app.title_becomes("plain.bin, grid 5x3x2"));
  }
}

}  // namespace
}  // namespace dim3viz::test
