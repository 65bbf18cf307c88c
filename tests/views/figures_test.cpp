#include <doctest/doctest.h>

#include "launch/notation.h"
#include "tests/support/image.h"
#include "tests/support/legibility.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "views/layout/layout_view.h"
#include "views/parts/colours.h"
#include "views/parts/page.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

Scene random_scene(Random& random) {
  Scene scene;
  scene.launch = random.launch(random.chance() ? Dim3(12, 8, 5) : largest_grid);
  if (random.between(0, 9) == 0) scene.launch.block.x += 2000;
  if (random.chance()) scene.selected = random.thread(scene.launch);
  scene.solid = random.chance();
  scene.colour = static_cast<Quantity>(random.between(0, 9));
  scene.labels = static_cast<Labels>(random.chance() ? 0 : random.between(0, 5));
  scene.unused_lanes = random.chance();
  scene.explode = random.real();
  scene.camera = {.focus = static_cast<Focus>(random.between(0, 3)),
                  .zoom = std::exp2(random.real(0, random.chance() ? 5 : 40)),
                  .centre = {random.real(), random.real(), random.real()},
                  .yaw = random.real(-180, 180),
                  .pitch = random.real(-90, 90)};
  return scene;
}

TEST_CASE("no text of a layout is tiny or clipped or overlapping") {
  Random random(6);
  for (int round = 0; round < 1500; ++round) {
    const Scene scene = random_scene(random);
    INFO("round ", round, ": grid ", shape(scene.launch.grid), ", block ",
         shape(scene.launch.block), ", 3D ", scene.solid);
    CHECK(first_fault(draw(examine(scene), round % 2 == 0 ? slide : glm::ivec2(960, 720),
                           static_cast<TextSize>(round % 3 == 0))) == "");
  }
}

TEST_CASE("no text is tiny or clipped or overlapping with a block enlarged or a callout") {
  Random random(61);
  for (int round = 0; round < 300; ++round) {
    Scene scene = random_scene(random);
    scene.own.of<LayoutSettings>().enlarge = round % 4 != 0;
    if (round % 3 == 0) scene.words.callouts.push_back({random.thread(scene.launch), "This one"});
    if (round % 5 == 0) scene.beside = {{"block", "8,4"}};
    INFO("round ", round, ": grid ", shape(scene.launch.grid), ", block ",
         shape(scene.launch.block), ", 3D ", scene.solid);
    CHECK(first_fault(draw(examine(scene), round % 2 == 0 ? slide : glm::ivec2(960, 720))) == "");
  }
}

TEST_CASE("no text of a volume view is tiny or clipped or overlapping") {
  const auto volume = subject_of({{"volume", "orbital"}}).volume;
  Random random(7);
  for (int round = 0; round < 500; ++round) {
    Scene scene = random_scene(random);
    scene.view = view_named("volume");
    scene.auto_grid = random.chance();
    scene.volume.tint = random.real();
    scene.volume.rendering = static_cast<Rendering>(random.between(0, 4));
    scene.volume.stencil = random.between(0, 2);
    scene.mapping = static_cast<Mapping>(random.between(0, 5));
    if (round % 5 == 0) scene.beside = {{"render", "lit"}};
    CAPTURE(round);
    CHECK(first_fault(draw(examine(scene, volume), round % 2 == 0 ? slide : glm::ivec2(960, 720),
                           static_cast<TextSize>(round % 3 == 0))) == "");
  }
}

TEST_CASE("the first screen explains itself") {
  const std::string words = words_of(draw(examine(welcome_scene()), {960, 692}));
  for (const char* part : {"grid 3 × 2, block 10 × 6\n", "block (2, 1)\n", "blockIdx.y\n", "9,5\n",
                           "Warp\n", "unused lane\n", "warp 1 · lane 3",
                           "x = blockIdx.x * blockDim.x + threadIdx.x = 2 * 10 + 5 = 25\n"}) {
    CHECK_MESSAGE(mentions(words, part), std::string(part));
  }
}

TEST_CASE("the blocks of a textbook grid are all named") {
  for (const auto& [grid, block] : {std::pair{"5,4", "16,16"}, {"5,3", "8,8"}, {"4,3", "32,32"}}) {
    CHECK(mentions(words_of(draw(subject_of({{"grid", grid}, {"block", block}}), slide)),
                   "(3, 2)\n"));
  }
}

TEST_CASE("an illegal launch gets a banner over a legal picture") {
  const Scene scene = subject_of({{"block", "64,64"}}).scene;
  const std::string kept =
      words_of(draw(examine(scene, nullptr, Launch{.block = {16, 64, 1}}), slide));
  CHECK(mentions(kept, "block 16 × 64 (the last legal launch)"));
  CHECK(mentions(kept, "at most 1024"));
  CHECK(mentions(words_of(draw(examine(scene), slide)), "grid 2 × 2, block 32 × 32 (corrected)"));
}

TEST_CASE("a block's colour is its id modulo the number in the legend") {
  Random random(8);
  for (int round = 0; round < 500; ++round) {
    const Launch launch = random.launch(largest_grid);
    const Thread thread = random.thread(launch);
    const Colouring colouring = make_colouring(Quantity::block, launch);
    CHECK(
        colouring.of(thread) ==
        categories().stops.at(linear<std::uint64_t>(thread.block, launch.grid) % colouring.period));
  }
  const Colouring sevens = make_colouring(Quantity::block, {.grid = {14, 3, 1}});
  CHECK(sevens.of({.block = {2, 0, 0}}) != sevens.of({.block = {2, 1, 0}}));
}

TEST_CASE("text contrasts with what it is written on") {
  for (const Theme theme : {Theme::light, Theme::dark}) {
    const Style& style = style_of(theme);
    CHECK(contrast(style.muted, style.surface) >= 4.5F);
    CHECK(contrast(style.error, style.error_surface) >= 4.5F);
    CHECK(contrast(style.warning, style.warning_surface) >= 4.5F);
  }
  for (const Ramp& ramp : {categories(), ramp_of(ColourMap::viridis)}) {
    for (const Colour& colour : ramp.stops) CHECK(contrast(ink_on(colour), colour) >= 4.5F);
  }
}

}  // namespace
}  // namespace dim3viz::test
