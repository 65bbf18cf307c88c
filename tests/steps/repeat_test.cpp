#include <nlohmann/json.hpp>

#include "figure/cube_line.h"
#include "subject/verdict.h"
#include "tests/steps/stepping.h"
#include "tests/support/process.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

Scene repeated_scene(FieldValues values) {
  Scene scene;
  values.insert({{"source", step_kernels()}, {"mode", "optimised"}, {"block", "4"}});
  assign_all(scene, values, "--");
  scene.kernel.trusted = true;
  return scene;
}

int first_int(const Subject& subject, const std::string& buffer) {
  int value = 0;
  std::memcpy(&value, final_buffers(subject.run->passes).at(buffer).bytes.data(), sizeof value);
  return value;
}

TEST_CASE("a timeline gives the same step however it is reached") {
  const Scratch scratch;
  const NoiseFile file(scratch, {150, 3, 2});
  Scene scene = fed_scene("plain", file.path, {{"repeat", "300"}});
  Random random(5);
  Stock stock;
  for (int jump = 0; jump < 40; ++jump) {
    scene.kernel.step =
        random.chance() ? random.between(0, 300) : scene.kernel.step.value_or(0) % 300 + 1;
    scene.element = random.chance() ? std::optional(Size3(149, 1, 1)) : std::nullopt;
    const Subject subject = stepped(scene, Pace::first_look, stock);
    stock = subject.stock;
    const unsigned step = *scene.kernel.step;
    INFO(step);
    // The window fades out of the picture, but the values stay the buffer's own.
    CHECK(voxels_of(*subject.volume) == shifted(file, step));
    if (!scene.element || step == 0) continue;
    CHECK(subject.explanation->sources.at(0).value ==
          fmt::to_string(shifted(file, step - 1)[(3 + 1) * 150 + 148]));
  }
}

TEST_CASE("three buffers rotate, and the kernel view plays their steps") {
  FieldValues values{{"kernel", "fibonacci"},
                     {"arg", "older=4:zeros\nold=4:ones\nfresh=4\nn=4"},
                     {"repeat", "10"}};
  CHECK_THROWS_WITH(stepped(repeated_scene(values)), doctest::Contains("--swap older,old,fresh"));
  values["swap"] = "older, old, fresh";
  const Subject last = stepped(repeated_scene(values));
  CHECK((first_int(last, "older") == 34 && first_int(last, "old") == 55 &&
         first_int(last, "fresh") == 89));
  CHECK(track_of(last).last == 10);
  values["step"] = "4";
  CHECK(first_int(stepped(repeated_scene(values)), "fresh") == 5);

  for (const auto& [swap, complaint] : {std::pair{"old,new", "no buffer named \"new\""},
                                        {"old,old", "twice"},
                                        {"old", "two buffers"}}) {
    values["swap"] = swap;
    CHECK_THROWS_WITH(stepped(repeated_scene(values)), doctest::Contains(complaint));
  }
}

TEST_CASE("a sequence is repeated as a whole") {
  const Subject subject = stepped(
      repeated_scene({{"kernel", "fibonacci"},
                      {"arg", "older=4:zeros\nold=4:ones\nfresh=4\nn=4"},
                      {"then", "fibonacci(old, fresh, older)\nfibonacci(fresh, older, old)"},
                      {"repeat", "3"}}));
  CHECK(first_int(subject, "old") == 55);
}

TEST_CASE("trace reports a fault of any step, and dumps the last") {
  const Scratch scratch;
  FieldValues values{
      {"kernel", "late"}, {"arg", "in=4:zeros\nout=4\ntable=2:zeros\nn=4"}, {"repeat", "3"}};
  CHECK_FALSE(stepped(repeated_scene(values)).run->passes[0].trace.has_error());
  values["repeat"] = "9";
  const Subject subject = stepped(repeated_scene(values));
  REQUIRE_FALSE(subject.findings.empty());
  CHECK((subject.findings[0].code == Code::out_of_bounds &&
         subject.findings[0].cause.starts_with("In step 4:")));

  const NoiseFile file(scratch, {20, 12, 9});
  const Outcome outcome = run_headless({"trace", "--example", "heat", file.path, "--arg", "rate=0",
                                        "--repeat", "5", "--dump", scratch / "out", "--json"});
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(outcome.json()["repeat"] ==
        nlohmann::json{{"steps", 5}, {"step", 5}, {"swaps", {"in,out"}}});
  const std::vector<float> expected = shifted(file, 0);
  CHECK(bool(read_file(scratch / "out/out.bin") ==
             std::string(reinterpret_cast<const char*>(expected.data()),
                         expected.size() * sizeof(float))));
  CHECK(run_headless({"trace", "--example", "heat", "--repeat", "1000001"}).status == 2);
}

TEST_CASE("a shape is checked at its edges before it may go to a GPU") {
  const Scratch scratch;
  const NoiseFile file(scratch, {64, 64, 36});
  const Subject fits = stepped(fed_scene("unguarded", file.path, {{"block", "4,4,4"}}), Pace::live);
  REQUIRE(fits.checked);
  CHECK((fits.checked->danger.empty() && fits.checked->division.boxes));
  CHECK((fits.checked->blocks >= 125 && fits.checked->blocks < fits.launch.blocks() / 10));
  const Subject overruns =
      stepped(fed_scene("unguarded", file.path, {{"block", "4,4,5"}}), Pace::live, fits.stock);
  CHECK_FALSE(overruns.checked->danger.empty());
  CHECK(overruns.findings.at(0).code == Code::out_of_bounds);
  CHECK(overruns.iterated == fits.iterated);
}

TEST_CASE("a line of clear cubes agrees with its definition") {
  Random random(3);
  for (int round = 0; round < 30; ++round) {
    CubeLine line;
    std::vector<unsigned> sides;
    const unsigned rarity = random.between(0, 400);
    for (unsigned i = 0; i < 700; ++i) {
      sides.push_back(round == 0 ? std::min(i, widest_cube)
                                 : (random.between(0, rarity) == 0 ? random.between(0, widest_cube)
                                                                   : widest_cube));
      unsigned least = widest_cube;
      for (unsigned j = 0; j <= i; ++j) least = std::min(least, std::max(i - j, sides[j]));
      REQUIRE(line.next(sides.back()) == least);
    }
  }
}

}  // namespace
}  // namespace dim3viz::test
