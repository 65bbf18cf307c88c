#include <doctest/doctest.h>
#include <gif_lib.h>
#include "export/palette.h"
#include "scene/animation.h"
#include "tests/support/desktop.h"
#include "tests/support/image.h"
#include "tests/support/random.h"
#include "views/memory/memory_settings.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

/// What a viewer shows after each frame, and for how many hundredths of a second.
std::vector<std::pair<Image, int>> read_gif(const std::string& path) {
  const std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif(
      DGifOpenFileName(path.c_str(), nullptr),
      [](GifFileType* file) { DGifCloseFile(file, nullptr); });
  REQUIRE((gif && DGifSlurp(gif.get()) == GIF_OK));
  Image screen{{gif->SWidth, gif->SHeight},
               std::vector<Pixel>(static_cast<std::size_t>(gif->SWidth) * gif->SHeight)};
  std::vector<std::pair<Image, int>> frames;
  for (int number = 0; number < gif->ImageCount; ++number) {
    const GifImageDesc& part = gif->SavedImages[number].ImageDesc;
    for (int i = 0; i < part.Width * part.Height; ++i) {
      const GifColorType c = part.ColorMap->Colors[gif->SavedImages[number].RasterBits[i]];
      screen.pixels.at((part.Top + i / part.Width) * screen.size.x + part.Left + i % part.Width) =
          pack(Shade(c.Red, c.Green, c.Blue, 255) / 255.0F);
    }
    GraphicsControlBlock timing{};
    DGifSavedExtensionToGCB(gif.get(), number, &timing);
    frames.emplace_back(screen, timing.DelayTime);
  }
  return frames;
}

TEST_CASE("each frame of a sweep is the picture for its value") {
  const Scratch scratch;
  const glm::ivec2 size(640, 360);
  REQUIRE(run_headless({"export", "--view", "mapping", "--data", "76,62", "--block", "4,8",
                        "--animate", "block.x = 4..40*2", "--seconds", "2", "--size", "640x360",
                        "-o", scratch / "a.gif"})
              .status == 0);
  const auto frames = read_gif(scratch / "a.gif");
  REQUIRE(frames.size() == 4);
  for (unsigned i = 0; i < 4; ++i) {
    const Subject subject = subject_of({{"view", "mapping"},
                                        {"data", "76,62"},
                                        {"grid", "auto"},
                                        {"block", std::to_string(4U << i) + ",8"}});
    CHECK(psnr(frames[i].first, paint_on_cpu(prepare_frame(draw(subject, size), size))) > 42);
    CHECK(frames[i].first.at({0, 0}) == 0xffffffffU);
    CHECK(frames[i].second == (i < 3 ? 50 : 200));
  }
}

TEST_CASE("an orbit closes and a play ends and a sweep may go down") {
  const auto orbit = plan_animation({.solid = true}, {.frames = 4}).scenes;
  CHECK((orbit.size() == 4 && orbit[1].camera.yaw == 120 && orbit[3].camera.yaw == -60));
  const auto play = plan_animation({.view = view_named("schedule")}, {}).scenes;
  CHECK((play.front().time == 0 && play.back().time == 1));
  const auto sweep = plan_animation({}, {"Stride=8..1"}).scenes;
  CHECK((sweep.size() == 8 && memory_of(sweep[1]).stride == 7));
  for (const char* wrong : {"", "orbit", "play", "gird=1..2", "stride=1..5000", "stride.x=1..2",
                            "block=0..8*2", "theme=1..2"})
    CHECK_THROWS_AS(plan_animation({}, {wrong}), std::invalid_argument);
}

TEST_CASE("a picture of few colours keeps them all") {
  Random random(37);
  for (int round = 0; round < 20; ++round) {
    std::vector<Pixel> colours(random.between(1, 256)), pixels(3000);
    for (Pixel& colour : colours) colour = 0xff000000U | random.between(0, 0xffffff);
    for (Pixel& pixel : pixels) pixel = colours[random.between(0, colours.size() - 1)];
    const IndexedPixels indexed = reduce_colours(pixels);
    CHECK(std::ranges::equal(pixels, indexed.indices, {}, {},
                             [&](std::uint8_t i) { return indexed.palette.at(i); }));
  }
}

TEST_CASE("an interrupted export leaves the old file and nothing else") {
  const Scratch scratch, logs;
  const std::string path = scratch.write("a.gif", "old");
  reproc::process process = start(program({"export", "--3d", "--frames", "600", "--size",
                                           "4096x4096", "--renderer", "cpu", "-o", path}),
                                  logs / "log");
  REQUIRE(eventually([&] { return scratch.names().size() == 2; }));
  REQUIRE(!process.terminate());
  CHECK(process.wait(reproc::milliseconds(60000)).first == 2);
  CHECK(scratch.names().size() == 1);
  CHECK(read_file(path) == "old");
}

}  // namespace

}  // namespace dim3viz::test
