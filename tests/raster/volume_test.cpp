#include <doctest/doctest.h>

#include <cmath>

#include "raster/pick.h"
#include "tests/support/image.h"
#include "tests/support/random.h"
#include "views/style.h"
#include "views/views.h"

namespace dim3viz::test {
namespace {

constexpr glm::ivec2 size{960, 720};  // One pixel to a figure unit.

std::shared_ptr<const LoadedVolume> filled_with(float value) {
  Volume volume = plan_volume({20, 12, 10}, VoxelType::float32);
  const std::vector<float> values(volume.voxel_count(), value);
  const auto bytes = std::as_bytes(std::span(values));
  volume.bytes.assign(bytes.begin(), bytes.end());
  return prepare_volume(volume, "solid");
}

/// Seen square on from the front, where x runs right and z up.
Scene front_view(Dim3 grid) {
  return {.view = View::volume,
          .launch = {.grid = grid, .block = Dim3(4)},
          .camera = {.yaw = 0, .pitch = 0},
          .volume = {.opacity = 1, .tint = 1, .boundaries = false}};
}

glm::vec2 point_of(const Figure& figure, Dim3 voxel) {
  return figure.viewport.projection.project(glm::dvec3(voxel) + 0.5);
}

TEST_CASE("each voxel is picked and tinted as the block that takes it") {
  for (const Mapping mapping : {Mapping::direct, Mapping::grid_stride}) {
    Scene scene = front_view({3, 3, 2});
    scene.mapping = mapping;
    const Figure figure = without_marks(draw(examine(scene, filled_with(7)), size));
    const Image image = paint_on_cpu(prepare_frame(figure, size));
    const VolumeLook& look = first<VolumePicture>(figure).look;
    for (unsigned i = 0; i < 20 * 10; ++i) {
      const Dim3 voxel(i % 20, 0, i / 20);
      const glm::vec2 point = point_of(figure, voxel);
      const Pick found = pick(figure, point).value_or(Pick{});
      CHECK(found.voxel == voxel);
      CHECK(found.thread.has_value() ==
            (mapping == Mapping::grid_stride || (voxel.x < 12 && voxel.z < 8)));
      if (found.thread) {
        CHECK(found.thread->block == voxel / 4U % scene.launch.grid);
        CHECK(distance(normalize(image.colour(point)), normalize(look.tint.of(*found.thread))) <
              0.03F);
      } else {
        float nearest = 9;  // One period of the stripes holds their colour.
        for (int x = -6; x < 6; ++x)
          nearest = std::min(
              nearest, distance(image.colour(point + glm::vec2(x, 0)), look.unreached_colour));
        CHECK(nearest < 0.15F);
      }
    }
  }
}

TEST_CASE("lines lie on the block boundaries and nowhere else") {
  Scene scene = front_view({5, 3, 3});
  scene.volume.tint = 0;
  scene.volume.boundaries = true;
  const Figure figure = without_marks(draw(examine(scene, filled_with(7)), size));
  const Image image = paint_on_cpu(prepare_frame(figure, size));
  const float plain = length(image.colour(point_of(figure, {1, 0, 1})));
  for (int x = 1; x < 20; ++x) {
    const glm::vec2 edge = figure.viewport.projection.project({x, 0, 1.5});
    CHECK((length(image.colour(edge)) < 0.8F * plain) == (x % 4 == 0));
  }
}

TEST_CASE("a selected block leaves a hole and appears beside the volume") {
  Scene scene = front_view({5, 3, 3});
  scene.selected = Thread{.block = {2, 0, 1}};
  const Figure figure = without_marks(draw(examine(scene, filled_with(7)), size));
  CHECK(pick(figure, point_of(figure, {9, 0, 5})).value_or(Pick{}).voxel == Dim3(9, 4, 5));
  const glm::vec2 in_inset =
      std::get<VolumePicture>(figure.items.back().primitive).look.projection.project({9.5, 0, 5.5});
  CHECK(!figure.viewport.area.contains(in_inset));
  CHECK(pick(figure, in_inset).value_or(Pick{}).thread == Thread{{2, 0, 1}, {1, 0, 1}});
}

TEST_CASE("any volume under any launch can be painted and picked") {
  Random random(19);
  for (int round = 0; round < 150; ++round) {
    Volume volume = plan_volume(random.size(Dim3(24)), VoxelType::float64);
    for (int axis = 0; axis < 3; ++axis)
      volume.spacing[axis] = std::pow(10, random.real(-30, 30) * random.between(0, 1));
    for (std::size_t i = 0; i < volume.voxel_count() * sizeof(double); ++i)
      volume.bytes.push_back(static_cast<std::byte>(random.between(0, 255)));
    Scene scene{.view = View::volume,
                .launch = random.launch(largest_grid),
                .volume = {.tint = random.real()}};
    scene.selected = random.thread(scene.launch);
    scene.camera = {.focus = Focus::free,
                    .zoom = random.real(0.5, 50),
                    .yaw = 45.0 * random.between(0, 8),
                    .pitch = 45.0 * random.between(0, 2),
                    .cut = glm::dvec3(random.real())};
    const Figure figure = draw(examine(scene, prepare_volume(volume, "noise")), {96, 72});
    const Image image = paint_on_cpu(prepare_frame(figure, {96, 72}));
    CHECK(std::ranges::all_of(image.pixels, [](Pixel pixel) { return pixel >> 24U == 255; }));
    CHECK(all(lessThan(
        pick(figure, figure.viewport.area.centre()).value_or(Pick{}).voxel.value_or(Dim3(0)),
        volume.size)));
  }
}

TEST_CASE("a volume of NaNs is clear") {
  const Figure figure = draw(examine(front_view({5, 3, 3}), filled_with(NAN)), size);
  CHECK(!pick(figure, figure.viewport.area.centre()));
}

TEST_CASE("skipping empty bricks changes no pixel") {
  Random random(14);
  const Subject orbital = subject_of({{"volume", "orbital"}});
  auto unskippable = std::make_shared<Voxels>(*orbital.volume->voxels);
  std::ranges::fill(unskippable->peaks, 65535);
  for (int round = 0; round < 5; ++round) {
    Subject subject = orbital;
    subject.scene.camera = {.yaw = random.real(-180, 180), .pitch = random.real(-90, 90)};
    subject.scene.volume.threshold = random.real(0.05, 0.6);
    Figure figure = without_marks(draw(subject, {320, 240}));
    const Image skipped = paint_on_cpu(prepare_frame(figure, {320, 240}));
    std::get<VolumePicture>(figure.items.front().primitive).voxels = unskippable;
    CHECK(skipped == paint_on_cpu(prepare_frame(figure, {320, 240})));
  }
}

}  // namespace
}  // namespace dim3viz::test
