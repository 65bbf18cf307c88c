#include <nlohmann/json.hpp>

#include "scene/scene_json.h"
#include "subject/sample_photo.h"
#include "tests/steps/stepping.h"
#include "tests/support/image.h"
#include "tests/support/legibility.h"
#include "tests/support/process.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

TEST_CASE("a kernel's sizes and grid follow a volume, whatever its names, order and types") {
  const Scratch scratch;
  Random random(17);
  for (unsigned seed = 0; seed < 4; ++seed) {
    const NoiseFile file(
        scratch, {random.between(26, 50), random.between(2, 25), random.between(2, 20)}, seed);
    for (const char* kernel :
         {"plain", "reordered", "unnamed", "flat", "columns", "turned", "pairs"}) {
      INFO(std::string(kernel), " on ", file.size.x, " x ", file.size.y, " x ", file.size.z);
      const Subject subject = stepped(fed_scene(kernel, file.path, {{"repeat", "3"}}));
      CHECK(voxels_of(*subject.volume) == shifted(file, 3));
      CHECK(subject.result->division.unwritten == 0);
      CHECK(std::ranges::count(subject.findings, Severity::error, &Finding::severity) == 0);
    }
  }
}

TEST_CASE("the grid is the smallest that covers the volume, for any block") {
  const Scratch scratch;
  const NoiseFile file(scratch, {45, 30, 21});
  for (const auto& [kernel, block, grid] : {std::tuple{"plain", "32,4,2", Dim3(2, 8, 11)},
                                            {"inside", "1,16,1", Dim3(45, 2, 21)},
                                            {"flat", "100", Dim3(284, 1, 1)},
                                            {"columns", "8,8", Dim3(6, 4, 1)},
                                            {"turned", "4,4,4", Dim3(6, 8, 12)},
                                            {"pairs", "4,4,4", Dim3(6, 8, 6)}}) {
    INFO(std::string(kernel));
    CHECK(stepped(fed_scene(kernel, file.path, {{"block", block}})).launch.grid == grid);
  }
}

TEST_CASE("a result keeps its file's spacing, orientation and window") {
  const Scratch scratch;
  const NoiseFile file(scratch, {20, 12, 9});
  Progress progress;
  const auto original = load_volume({.file = file.path}, progress);
  Scene by_argument;
  assign_all(by_argument,
             {{"source", step_kernels()},
              {"kernel", "plain"},
              {"mode", "optimised"},
              {"arg", "in=@" + file.path},
              {"view", "volume"},
              {"from-kernel", "true"}},
             "--");
  by_argument.kernel.trusted = true;
  for (const Scene& scene : {fed_scene("plain", file.path), by_argument}) {
    const Subject subject = stepped(scene);
    CHECK(voxels_of(*subject.volume) == shifted(file, 1));
    CHECK((subject.volume->spacing == original->spacing && original->spacing.x < 0.5));
    CHECK((subject.volume->oriented && subject.volume->axes == original->axes));
    CHECK(
        (subject.volume->max == original->max && subject.volume->threshold == original->threshold));
    const Scene saved =
        scene_from_json(scene_to_json(subject.scene, scratch.path()), scratch.path());
    Scene allowed = saved;
    allowed.kernel.trusted = true;
    CHECK(voxels_of(*stepped(allowed).volume) == shifted(file, 1));
  }
}

TEST_CASE("voxels that no thread writes are counted, and each other voxel has its writer") {
  const Scratch scratch;
  const NoiseFile file(scratch, {20, 12, 9});
  const Subject inside = stepped(fed_scene("inside", file.path, {{"element", "9,3,7"}}));
  CHECK(inside.result->division.unwritten == 20 * 12 * 9 - 18 * 10 * 7);
  CHECK(inside.result->division.boxes.has_value());
  CHECK_FALSE(inside.result->division.writer(inside.launch, {0, 3, 7}));
  const Explanation& told = *inside.explanation;
  CHECK(told.writer == Thread{{1, 0, 0}, {1, 3, 7}});
  REQUIRE(told.sources.size() == 2);
  CHECK((told.sources[0].point == Size3(8, 3, 7) && told.sources[1].point == Size3(9, 3, 8)));
  CHECK(told.sources[1].value == std::to_string(file.values[(8 * 12 + 3) * 20 + 9]));
  CHECK(told.halo == Dim3(1, 0, 1));
  const Figure figure = draw(inside, slide);
  CHECK(first_fault(figure).empty());
  CHECK(mentions(words_of(figure), "in(x−1,y,z)"));
  CHECK(mentions(words_of(figure), "no thread writes it"));

  const Subject short_grid =
      stepped(fed_scene("plain", file.path, {{"grid", "2,2,1"}, {"block", "8,8,8"}}));
  CHECK(short_grid.result->division.unwritten == 20 * 12 * 9 - 16 * 12 * 8);
  CHECK(std::ranges::count(short_grid.findings, Code::uncovered, &Finding::code) == 1);
}

TEST_CASE("a photo stays in colour, however the kernel keeps its pixels") {
  std::vector<std::uint32_t> inverted = sample_photo().pixels;
  for (std::uint32_t& pixel : inverted) pixel ^= 0xffffffU;
  for (const char* kernel : {"bytes", "planes", "vectors", "packed", "grey"}) {
    INFO(std::string(kernel));
    const Subject subject = stepped(fed_scene(kernel, "", {{"repeat", "3"}, {"element", "40,50"}}));
    CHECK(bool(subject.result->photo->levels.front().pixels == inverted));
    CHECK(subject.result->division.unwritten == 0);
    REQUIRE(subject.explanation->sources.size() == 1);
    CHECK(subject.explanation->sources[0].point == Size3(40, 50, 0));
    CHECK(first_fault(draw(subject, slide)).empty());
  }
}

TEST_CASE("a kernel and a volume are paired in either order") {
  const Scratch scratch;
  const NoiseFile file(scratch, {20, 12, 9});
  Scene volume, kernel;
  show_volume(volume, {.file = file.path});
  show_kernel(kernel, {.file = step_kernels()});
  Scene kernel_second = volume, volume_second = kernel;
  show_kernel(kernel_second, {.file = step_kernels()});
  pair_with_shown(kernel_second, volume);
  show_volume(volume_second, {.file = file.path});
  pair_with_shown(volume_second, kernel);
  for (Scene scene : {kernel_second, volume_second}) {
    scene.kernel.trusted = true;
    scene.kernel.call.name = "plain";
    CHECK(voxels_of(*stepped(scene).volume) == shifted(file, 1));
  }

  const std::string ptx =
      scratch.write("k.ptx", stepped(fed_scene("plain", file.path)).code->compiled.text);
  const Outcome first = run_headless({"trace", ptx, file.path, "--kernel", "plain", "--json"}),
                second = run_headless({"trace", file.path, ptx, "--kernel", "plain", "--json"});
  REQUIRE_MESSAGE(first.status == 0, first.err);
  CHECK(first.out == second.out);
  CHECK(first.json()["grid"] == nlohmann::json{3, 2, 2});
}

TEST_CASE("the examples for volumes and photos run cleanly, and change their data") {
  for (const Feed feed : {Feed::volume, Feed::photo}) {
    for (const std::string& name : examples_for(feed)) {
      INFO(name);
      Scene scene;
      show_kernel(scene, {.example = name});
      scene.kernel.step = 2;
      const Subject after = stepped(scene);
      scene.kernel.step = 0;
      const Subject before = stepped(scene, Pace::thorough, after.stock);
      CHECK(std::ranges::all_of(
          after.findings, [](const Finding& each) { return each.severity == Severity::note; }));
      CHECK((after.result->division.boxes && after.result->division.unwritten == 0));
      CHECK(bool(feed == Feed::volume ? voxels_of(*before.volume) != voxels_of(*after.volume)
                                      : before.result->photo->levels[0].pixels !=
                                            after.result->photo->levels[0].pixels));
      CHECK(first_fault(draw(after, slide)).empty());
    }
  }
}

}  // namespace
}  // namespace dim3viz::test
