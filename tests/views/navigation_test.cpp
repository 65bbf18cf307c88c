#include <doctest/doctest.h>

#include "launch/notation.h"
#include "raster/pick.h"
#include "tests/support/image.h"
#include "tests/support/random.h"
#include "views/parts/framing.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

Figure figure_of(const Scene& scene) { return draw(examine(scene), {1280, 720}); }

std::optional<Thread> thread_at(const Figure& figure, glm::vec2 point) {
  return pick(figure, point).value_or(Pick{}).thread;
}

TEST_CASE("going to any thread of any launch puts exactly that thread in the middle") {
  Random random(9);
  for (int round = 0; round < 1500; ++round) {
    Scene scene{.launch = random.launch(largest_grid),
                .solid = round % 2 == 1,
                .unused_lanes = random.chance(),
                .explode = random.real()};
    if (round < 100) scene.launch.grid = largest_grid;
    const Thread wanted = random.thread(scene.launch);
    INFO("round ", round, ": grid ", shape(scene.launch.grid), ", block ",
         shape(scene.launch.block));
    go_to(scene, wanted, Focus::thread);
    Figure figure = figure_of(scene);
    CHECK(thread_at(figure, figure.viewport.area.centre()) == wanted);

    // And it stays under the pointer when the camera is taken over by hand.
    const glm::vec2 by(random.real(-20, 20), random.real(-20, 20));
    pan(scene.camera, figure.viewport, by);
    figure = figure_of(scene);
    CHECK(thread_at(figure, figure.viewport.area.centre() + by) == wanted);
  }
}

TEST_CASE("the wheel zooms from the largest grid to one thread and back") {
  for (const bool solid : {false, true}) {
    Scene scene{.launch = {.grid = largest_grid, .block = {16, 8, 8}}, .solid = solid};
    Figure figure = figure_of(scene);
    const glm::vec2 point =
        figure.viewport.area.centre() + (solid ? glm::vec2(0) : glm::vec2(-70, 40));
    const glm::dvec3 start = figure.viewport.projection.unproject(point);
    const auto turn_wheel = [&](double factor) {
      for (int notch = 0; notch < 45; ++notch) {
        zoom(scene.camera, figure.viewport, factor, point, std::nullopt);
        figure = figure_of(scene);
      }
    };
    turn_wheel(2);
    CHECK(figure.viewport.projection.scale == doctest::Approx(figure.viewport.max_scale));
    CHECK(distance(figure.viewport.projection.unproject(point), start) < 0.05);
    turn_wheel(0.5);
    CHECK(scene.camera.focus == Focus::grid);
  }
}

TEST_CASE("the model cannot be dragged out of sight") {
  Scene scene = welcome_scene();
  pan(scene.camera, figure_of(scene).viewport, {1e6, -1e6});
  const Figure figure = figure_of(scene);
  const Box area = figure.viewport.area;
  CHECK(first<Lattice>(figure).box({.block = {0, 1, 0}}, block_depth, area).overlaps(area));
}

TEST_CASE("a cut takes away just the threads it says") {
  const Figure figure =
      draw(subject_of(
               {{"grid", "2,2,2"}, {"block", "4,4,4"}, {"3d", "true"}, {"cut", "0.25,0.5,0.125"}}),
           {1280, 720});
  Dim3 low(99), high(0);
  for (int y = 0; y < 720; y += 4) {
    for (int x = 0; x < 1280; x += 4) {
      if (const auto thread = thread_at(figure, {x, y})) {
        low = min(low, thread->block * 4U + thread->thread);
        high = max(high, thread->block * 4U + thread->thread);
      }
    }
  }
  CHECK(low == Dim3(0, 4, 1));
  CHECK(high == Dim3(5, 7, 7));
}

}  // namespace
}  // namespace dim3viz::test
