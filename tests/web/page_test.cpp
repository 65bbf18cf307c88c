#include "lesson/library.h"
#include "tests/support/files.h"
#include "tests/support/needs.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "web/frames.h"

namespace dim3viz::test {
namespace {

TEST_CASE("a page carries its lesson without the speaker's notes") {
  const Scratch folder;
  const std::string file =
      folder.write("a.lesson", R"({"lesson": 2, "title": "</script>", "steps": [
      {"predict": "How many?", "answer": "2", "notes": "Pause for effect", "scene": {"block": 64}}]})");
  REQUIRE(run_headless({"export", file, "-o", folder / "a.html"}).status == 0);
  CHECK_FALSE(mentions(read_file(folder / "a.html"), "Pause for effect"));
  REQUIRE(holds_lesson(folder / "a.html"));
  const Lesson carried = read_lesson(folder / "a.html");
  Lesson original = read_lesson(file);
  original.steps[0].notes.clear();
  CHECK(carried.steps == original.steps);
  CHECK(carried.title == "</script>");
  CHECK(carried.file.empty());  // Saving must not replace the page.
}

TEST_CASE("a figure's page carries its scene") {
  const Scratch folder;
  const Words scene{"export",      "--block",  "7,5",         "--title",
                    "a</script>b", "--slider", "block.y=4..6"};
  REQUIRE(run_headless(scene + Words{"-o", folder / "a.html"}).status == 0);
  REQUIRE(run_headless(scene + Words{"-o", folder / "a.json"}).status == 0);
  CHECK_FALSE(holds_lesson(folder / "a.html"));
  REQUIRE(run_headless({"export", folder / "a.html", "-o", folder / "b.json"}).status == 0);
  CHECK(read_file(folder / "a.json") == read_file(folder / "b.json"));
}

TEST_CASE("a page that cannot be made is refused with the cause") {
  const Scratch folder;
  for (const auto& [options, cause] : std::vector<std::pair<Words, const char*>>{
           {{"--slider", "block.x=1..30", "--slider", "grid.x=1..30"}, "That makes 900"},
           {{"--slider", "block=1..4", "--slider", "block.x=1..8"}, "two sliders"},
           {{"--slider", "block.w=1..4"}, "not an axis"},
           {{"--slider", "explode=0..9"}, "Slider explode"},
           {{"--view", "schedule", "--slider", "block.x=32..41", "--frames", "61"},
            "Lower --frames"},
           {{"--lesson", "occupancy", "--slider", "block.x=1..600", "--frames", "2"},
            "up to 6000"}}) {
    const Outcome outcome = run_headless(Words{"export", "-o", folder / "a.html"} + options);
    CHECK(outcome.status == 2);
    CHECK_MESSAGE(mentions(outcome.err, cause), outcome.err);
  }
  CHECK(folder.names().empty());
  CHECK(mentions(run_headless({"export", "--slider", "stride=1..2", "-o", folder / "a.html"}).err,
                 "makes no difference"));
}

TEST_CASE("sliders start at the author's scene and reach every combination") {
  Random random(3);
  for (int trial = 0; trial < 50; ++trial) {
    Scene scene;
    scene.launch.block = {random.between(4, 32), random.between(2, 5), 1};
    scene.sliders = {"block.x=4..32*2", "block.y=5..2"};
    const auto sliders = web::sliders_of(scene, false);
    const auto scenes = web::slider_scenes(scene, sliders);
    REQUIRE(scenes.size() == sliders[0].values.size() * 4);
    CHECK(std::ranges::is_sorted(sliders[0].values));
    CHECK(scenes[sliders[0].start * 4 + sliders[1].start] == scene);
    CHECK(scenes.front().launch.block == Dim3(4, 5, 1));
    CHECK(scenes.back().launch.block == Dim3(32, 2, 1));
  }
}

}  // namespace
}  // namespace dim3viz::test
