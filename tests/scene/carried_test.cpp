#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "export/saved_scene.h"
#include "scene/carried.h"
#include "scene/permission.h"
#include "scene/scene_json.h"
#include "tests/support/files.h"
#include "tests/support/kernel_subjects.h"
#include "tests/support/process.h"

namespace dim3viz::test {
namespace {

namespace fs = std::filesystem;

/// A kernel whose headers lie beside it, above it and in a folder of its own. It writes 123.
Scene scene_with_headers(const Scratch& home) {
  for (const char* folder : {"code/sub", "lib", "talk"}) fs::create_directories(home / folder);
  home.write("code/sub/one.h", "\xEF\xBB\xBF#include \"../../three.h\"\r\n#define ONE 100\r\n");
  home.write("lib/two.h", "#define TWO 20\n");
  home.write("three.h", "#define THREE 3\n");
  Scene scene;
  show_kernel(scene,
              {.file = home.write("code/k.cu",
                                  "#include \"sub/one.h\"\n#include <two.h>\n"
                                  "__global__ void k(int* out) { *out = ONE + TWO + THREE; }\n"),
               .include_folders = {home / "lib"}});
  scene.launch = {};
  scene.kernel.own_launch = false;
  scene.kernel.trusted = true;
  return scene;
}

TEST_CASE("a saved scene runs its kernel on another computer, but only with permission") {
  const Scratch home, away;
  const std::string text = scene_to_json(examine(scene_with_headers(home)).scene, home / "talk");
  CHECK_FALSE(mentions(text, home.path().filename().string()));
  // Another file of the same name lies where the scene points.
  for (const char* folder : {"code", "talk"}) fs::create_directories(away / folder);
  away.write("code/k.cu", "__global__ void k(int* out) { *out = 7; }\n");
  Scene scene = read_scene(away.write("talk/s.json", text));
  CHECK(mentions(stale_copy_notice(scene), "shows the copy"));
  CHECK_THROWS_WITH_AS(examine(scene), doctest::Contains("its own copy of k.cu"), Untrusted);
  // Passing it on needs no permission, and loses nothing.
  CHECK(scene_from_json(scene_to_json(scene, "/"), "/").kernel.source.carried ==
        scene.kernel.source.carried);
  trust(scene);
  CHECK(final_values(examine(scene), "out").at(0) == 123);
}

TEST_CASE("a scene follows the files that it was saved from, for as long as they are there") {
  const Scratch home;
  const Scene saved = scene_with_headers(home);
  CHECK(mentions(carried_notice(saved), "k.cu and 3 headers"));
  const std::string file = home.write("talk/s.json", scene_to_json(saved, home / "talk"));
  CHECK(read_scene(file).kernel.source.carried.empty());
  CHECK(stale_copy_notice(read_scene(file)).empty());

  home.write("three.h", "#define THREE 4\n");
  Scene scene = read_scene(file);
  CHECK(scene.kernel.source.carried.empty());
  CHECK(mentions(stale_copy_notice(scene), "as it is now"));
  use_saved_copies(scene, true);
  CHECK(*scene.kernel.source.carried.find("../three.h") == "#define THREE 3\n");

  fs::remove(home / "three.h");
  CHECK(read_scene(file).kernel.source.carried.all().size() == 4);
}

TEST_CASE("a scene carries no file that it may not read, or that its picture is not about") {
  const Scratch home;
  const Scene own = scene_with_headers(home);
  const auto carries = [&](const Scene& scene) {
    return mentions(scene_to_json(scene, home.path()), "#define");
  };
  REQUIRE(carries(own));
  CHECK_FALSE(carries(read_scene(home.write("s.json", R"({"dim3viz": 5, "source": "three.h"})"))));
  for (const FieldValues& change : {FieldValues{{"carry", "false"}}, {{"view", "layout"}}}) {
    Scene scene = own;
    assign_all(scene, change, "");
    CHECK_FALSE(carries(scene));
    CHECK(carried_notice(scene).empty());
  }
  home.write("three.h", "#define THREE 3\n" + std::string(most_carried_bytes, ' '));
  CHECK_FALSE(carries(own));
  CHECK(mentions(carried_notice(own), "not included"));
}

TEST_CASE("scratch edits and a reference come back from a scene, whatever their text") {
  const Scratch home, away;
  Scene scene = scene_with_headers(home);
  const std::string odd = "// </scene> ]]> \"\\ \t 行列\n";
  scene.kernel.source.edits = Texts({{Texts::own, odd}, {"sub/one.h", ""}});
  assign_all(scene, {{"against", home.write("right.cu", odd)}, {"off", "9, 3 3"}}, "");
  const Scene back = scene_from_json(scene_to_json(scene, home.path()), away.path());
  CHECK(back.kernel.source.edits == scene.kernel.source.edits);
  CHECK(back.kernel.source.off == std::vector<unsigned>{3, 9});
  CHECK(*back.kernel.reference.source.carried.find(Texts::own) == odd);
  CHECK_THROWS_WITH(scene_from_json(R"({"dim3viz": 6, "source": "a.cu", "sources": ["x"]})", "."),
                    doctest::Contains("each file's text"));
}

}  // namespace
}  // namespace dim3viz::test
