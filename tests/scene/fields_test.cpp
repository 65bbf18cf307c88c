#include "scene/fields.h"

#include <doctest/doctest.h>

#include <ostream>

namespace dim3viz::test {
namespace {

TEST_CASE("a typed field reads back what it prints") {
  Scene scene = welcome_scene();
  scene.source.raw = RawFormat{{4, 5, 6}, VoxelType::int16};
  scene.data = Size3(76, 62, 1);
  scene.volume.threshold = 0.3;
  scene.camera = {
      .focus = Focus::free, .zoom = 1e10 / 3, .centre = {1.0 / 3, 0.1, 1}, .cut = {0, 0.7, 0}};
  for (const Field& field : fields()) {
    if (const auto* typed = std::get_if<Typed>(&field.kind)) {
      CAPTURE(field.name);
      Scene other;
      assign(other, field, typed->print(scene));
      CHECK(typed->print(other) == typed->print(scene));
    }
  }
}

TEST_CASE("every choice can be made by its name in any case") {
  for (const Field& field : fields()) {
    const auto* choice = std::get_if<Choice>(&field.kind);
    for (std::size_t i = 0; choice != nullptr && i < choice->options.size(); ++i) {
      Scene scene;
      std::string name = choice->options[i].name;
      name[0] = static_cast<char>(std::toupper(name[0]));
      assign(scene, field, " " + name);
      CHECK(choice->get(scene) == i);
    }
  }
}

TEST_CASE("a refused value leaves the scene as it was") {
  for (const Field& field : fields()) {
    const auto* typed = std::get_if<Typed>(&field.kind);
    if (typed != nullptr && (typed->notation == "TEXT" || typed->notation == "FILE")) continue;
    // Only the source can tell whether it has such a name.
    const bool in_source = field.name.starts_with("example") || field.name.ends_with("kernel") ||
                           field.name == "buffer" || field.name == "arrays" ||
                           field.name == "variable" || field.name == "span";
    if (in_source || (typed != nullptr && typed->is_list && field.name != "callout")) continue;
    for (const char* text : {"nonsense", "", "nan", "1e999", "-1000"}) {
      const bool can_be_none =
          field.name == "callout" || field.name == "beside" || field.name == "off";
      if (*text == '\0' && can_be_none) continue;
      CAPTURE(field.name);
      Scene scene = welcome_scene();
      scene.auto_grid = true;
      const Scene before = scene;
      CHECK_THROWS_AS(assign(scene, field, text), std::invalid_argument);
      CHECK(scene == before);
    }
  }
}

}  // namespace
}  // namespace dim3viz::test
