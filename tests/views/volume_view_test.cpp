#include <doctest/doctest.h>

#include <cmath>

#include "gpu/volume_texture.h"
#include "raster/pick.h"
#include "scene/fields.h"
#include "scene/scene_json.h"
#include "tests/support/files.h"
#include "tests/support/image.h"
#include "tests/support/needs.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "tests/support/volumes.h"
#include "views/views.h"
#include "views/volume/transfer.h"

namespace dim3viz::test {
namespace {

constexpr glm::ivec2 page_size{960, 720};

Subject showing(Volume volume, const FieldValues& flags = {}) {
  Scene scene;
  show_volume(scene, {});
  assign_all(scene, flags, "--");
  return examine(scene, prepare_volume(std::move(volume), "test"));
}

TEST_CASE("a volume's bytes are taken over, and every voxel keeps its value") {
  constexpr std::array names{"uint8", "int8",   "uint16", "int16",   "uint32",
                             "int32", "uint64", "int64",  "float32", "float64"};
  Random random(22);
  for (int round = 0; round < 200; ++round) {
    const VoxelType type = *find_voxel_type(names.at(round % names.size()));
    const double low = name_of(type).starts_with('u') ? 0 : -100;
    const double base = size_of(type) == 8 && random.chance() ? 1e12 : 0;
    Volume volume =
        volume_of(random.size(Dim3(6)), type, [&](Dim3) { return base + random.real(low, 100); });
    volume.slope = random.real(-3, 3);
    volume.intercept = random.real(-1000, 1000) - base * volume.slope;
    const Volume original = volume;
    const std::byte* bytes = volume.bytes.data();
    const auto loaded = prepare_volume(std::move(volume), "test");
    CHECK(loaded->voxels->bytes.data() == bytes);
    CHECK(size_of(loaded->voxels->type) == std::min<std::size_t>(size_of(type), 4));
    const Dim3 voxel = random.index(original.size);
    CHECK(std::abs(std::stod(loaded->reading(voxel)) - original.at(voxel)) < 0.01);
    CHECK(std::abs(loaded->max - statistics(original).max) < 0.01);
  }
}

TEST_CASE("NaNs read as such, and neither they nor infinities widen the range") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr std::array values{2e300, std::numeric_limits<double>::quiet_NaN(), infinity, -infinity,
                              -1e300};
  const auto loaded = prepare_volume(
      volume_of({5, 1, 1}, VoxelType::float64, [&](Dim3 v) { return values.at(v.x); }), "test");
  CHECK(loaded->reading({0, 0, 0}) == "2e+300");
  CHECK(loaded->reading({1, 0, 0}) == "NaN");
  CHECK(loaded->min == doctest::Approx(-1e300));
  CHECK(loaded->max == doctest::Approx(2e300));
}

TEST_CASE("anatomy faces the viewer, upright and not mirrored, however its voxels are stored") {
  Random random(23);
  for (int round = 0; round < 60; ++round) {
    Volume volume = ball({8, 8, 8}, VoxelType::int8);
    std::array order{0, 1, 2};
    for (int i = 0; i < round; ++i) std::ranges::next_permutation(order);
    volume.directions = glm::dmat3(0);
    for (int a = 0; a < 3; ++a) volume.directions[a][order.at(a)] = random.chance() ? 1 : -1;
    volume.oriented = true;
    const glm::dmat3 to_voxels = transpose(volume.directions);
    const auto check = [&](const Projection& p) {
      CHECK(distance(to_voxels * glm::dvec3(1, 0, 0), -p.right) <
            1e-9);  // Their right is our left.
      CHECK(distance(to_voxels * glm::dvec3(0, 1, 0), -p.forward) < 1e-9);
      CHECK(distance(to_voxels * glm::dvec3(0, 0, 1), -p.down) < 1e-9);
    };
    check(draw(showing(volume, {{"yaw", "0"}, {"pitch", "0"}}), page_size).viewport.projection);
    const Figure slices = without_marks(draw(showing(volume, {{"render", "slices"}}), page_size));
    check(std::get<VolumePicture>(slices.items.at(1).primitive).look.projection);
  }
}

TEST_CASE("the three slices pass through one voxel, and name its value and its thread") {
  const Subject subject = showing(volume_of({20, 12, 10}, VoxelType::uint16,
                                            [](Dim3 v) { return v.x + 100 * v.y + 2000 * v.z; }),
                                  {{"render", "slices"},
                                   {"slice", "13,9,2"},
                                   {"colour-map", "grey"},
                                   {"boundaries", "false"},
                                   {"window", "5000,10000"}});
  const Figure figure = draw(subject, page_size);
  CHECK(mentions(words_of(figure),
                 "voxel (13, 9, 2) = 4913\ntaken by thread (5, 1, 2) of block (1, 1, 0)"));
  const Figure slices = without_marks(figure);
  const Image image = paint_on_cpu(prepare_frame(slices, page_size));
  REQUIRE(slices.items.size() == 3);
  for (const Figure::Item& item : slices.items) {
    const glm::vec2 point =
        std::get<VolumePicture>(item.primitive).look.projection.project({13.5, 9.5, 2.5});
    CHECK(pick(figure, point).value_or(Pick{}).voxel == Dim3(13, 9, 2));
    CHECK(image.colour(point).x == doctest::Approx(0.4913).epsilon(0.01));
  }
}

TEST_CASE("the clip box and the cut both take voxels away") {
  const Figure figure = draw(showing(ball({20, 10, 40}, VoxelType::int8),
                                     {{"clip", "1,0.2,0.25:0.5,0.9,1"}, {"cut", "0,0,0.5"}}),
                             page_size);
  CHECK(first<VolumePicture>(figure).look.shown.low == glm::dvec3(10, 2, 10));
  CHECK(first<VolumePicture>(figure).look.shown.high == glm::dvec3(20, 9, 20));
}

TEST_CASE("a block's halo counts only the voxels that exist") {
  const auto words = [](const char* block) {
    return words_of(
        draw(showing(ball(Dim3(24), VoxelType::int8), {{"select", block}, {"stencil", "1"}}),
             {1280, 720}));
  };
  CHECK(mentions(words("1,1,1"), "reads 1,000, or 1.95 for each"));
  CHECK(mentions(words("0,0,2"), "reads 729, or 1.42 for each"));
}

TEST_CASE("a block is lifted with the voxels and the halo that its mapping gives it") {
  const auto words = [](const FieldValues& flags) {
    return words_of(draw(showing(ball(Dim3(48), VoxelType::int8), flags), {1280, 720}));
  };
  CHECK(mentions(words({{"select", "1,1,1"}, {"mapping", "adjacent"}}),
                 "4,096 voxels for 512 threads"));
  CHECK(mentions(words({{"select", "1,1,1"}, {"mapping", "halo"}}),
                 "216 voxels for 512 threads\nWith the halo it reads 512"));
}

TEST_CASE("half floats stay halves, with their NaNs and infinities tamed") {
  Volume volume = plan_volume({6, 1, 1}, VoxelType::float16);
  constexpr std::array<std::uint16_t, 6> bits{0x3c00, 0xc100, 0x7e00, 0x7c00, 0xfc00, 0x0001};
  volume.bytes.assign(std::as_bytes(std::span(bits)).begin(), std::as_bytes(std::span(bits)).end());
  const auto loaded = prepare_volume(volume, "test");
  CHECK(loaded->voxels->type == Texel::half);
  CHECK(glm::dvec2(loaded->min, loaded->max) == glm::dvec2(-2.5, 1));
  unsigned x = 0;
  for (const char* value : {"1", "-2.5", "NaN", "1", "-2.5", "5.96046e-08"})
    CHECK(loaded->reading({x++, 0, 0}) == value);
}

TEST_CASE("the first window finds a bright thread in a solid block, and the faintest label") {
  Random random(24);
  const auto angiogram = prepare_volume(
      volume_of(Dim3(20), VoxelType::int16,
                [&](Dim3 v) {
                  return v.x == 9 && v.y < 4 ? 500 : random.between(0, 20) + (v.z < 4 ? 0 : 100);
                }),
      "test");
  CHECK(angiogram->value_at(angiogram->threshold) > 115);
  const auto labels = prepare_volume(
      volume_of(Dim3(20), VoxelType::uint8, [](Dim3 v) { return v.z < 15 ? 0 : v.x; }), "test");
  CHECK(labels->value_at(labels->threshold) < 1);
}

TEST_CASE("a window is in the volume's own units, and a threshold moves its lower end") {
  const Volume volume =
      volume_of({101, 1, 1}, VoxelType::int16, [](Dim3 v) { return 20.0 * v.x - 1000; });
  const auto span = [&](const FieldValues& flags) {
    const Subject subject = showing(volume, flags);
    const TransferFunction made = transfer_function(subject.scene.volume, *subject.volume);
    return round(glm::dvec2(made.low, made.high) * 100.0);
  };
  CHECK(span({{"window", "40, 400"}}) == glm::dvec2(42, 62));
  CHECK(span({{"window", "40,400"}, {"threshold", "0.5"}}) == glm::dvec2(50, 62));
  CHECK(span({{"preset", "ct-skin"}}) == glm::dvec2(20, 80));
}

TEST_CASE("the volume's settings come back from a scene, and bad ones say what to write") {
  Scene scene;
  assign_all(scene,
             {{"volume", "phantom"},
              {"preset", "glass"},
              {"window", "-0.1,3e-7"},
              {"curve", "1:0.5, 0.1:0"},
              {"frame", "3"},
              {"clip", "0.1,0,0:1,0.3,1"},
              {"slice", "4,5,6"},
              {"stencil", "2"},
              {"ray-block", "32x4"}},
             "");
  CHECK(scene.volume.curve == OpacityCurve{{0.1, 0}, {1, 0.5}});
  CHECK(scene_from_json(scene_to_json(scene, "/"), "/") == scene);
  for (const auto& [name, text, fix] :
       std::initializer_list<std::array<const char*, 3>>{{"window", "40", "level,width"},
                                                         {"window", "40,0", "not a number from"},
                                                         {"curve", "0:0,1", "place:opacity"},
                                                         {"clip", "0,0,0", "two opposite corners"},
                                                         {"stencil", "9", "8"},
                                                         {"ray-block", "64,32", "1024 threads"},
                                                         {"ray-block", "0,4", "1024 threads"}}) {
    CHECK_THROWS_WITH_AS(assign(scene, field_named(name), text), doctest::Contains(fix),
                         std::invalid_argument);
  }
}

TEST_CASE("a 4D file shows the frame that is asked for") {
  NEEDS(has_shared_data());
  Scene scene;
  show_volume(scene, {.file = shared() / "volumes/functional.nii"});
  Progress progress;
  const std::string before = load_volume(scene.source, progress)->reading({4, 12, 0});
  assign(scene, field_named("frame"), "7");
  const Subject subject = examine(scene, load_volume(scene.source, progress));
  CHECK(before == "2101.17");
  CHECK(subject.volume->reading({4, 12, 0}) != before);
  CHECK(mentions(words_of(draw(subject, page_size)), "functional.nii, frame 7"));
}

TEST_CASE("downsampling takes the least factor that fits, and the mean of each cube") {
  const auto loaded =
      prepare_volume(volume_of({5, 4, 4}, VoxelType::float32, [](Dim3 v) { return v.x; }), "test");
  CHECK(downsampling_to_fit(*loaded->voxels, 320) == 1);
  CHECK(downsampling_to_fit(*loaded->voxels, 319) == 2);
  CHECK(downsampling_to_fit(*loaded->voxels, 23) == 3);
  CHECK(downsampling_to_fit(*loaded->voxels, 0) == 5);
  const Texels small = downsampled(*loaded->voxels, 2);
  CHECK(small.size == Dim3(3, 2, 2));
  CHECK(loaded->value_at(small.at(1) * small.scale) == doctest::Approx(2.5).epsilon(1e-4));
  CHECK(loaded->value_at(small.at(2) * small.scale) == doctest::Approx(4));
}

}  // namespace
}  // namespace dim3viz::test
